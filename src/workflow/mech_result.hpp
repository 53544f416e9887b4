#pragma once

#include "workflow/mech_commands.hpp"

namespace auricle::workflow {

/// What result.json holds of a discovery that was made with these `settings`.
[[nodiscard]] io::Json discovery_json(const mechanics::Discovery& discovery,
                                      const mechanics::DiscoveryOptions& settings);

}  // namespace auricle::workflow
