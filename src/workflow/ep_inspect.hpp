#pragma once

#include "workflow/ep_recording.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

/// What is understood of a recording or an initial state, and what a fit would still need. Only a
/// file that cannot be read is refused.
[[nodiscard]] Outcome inspect_recording(const RecordingOptions& options,
                                        const io::LayoutHints& hints = {});

}  // namespace auricle::workflow
