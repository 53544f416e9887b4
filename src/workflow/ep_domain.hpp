#pragma once

#include "workflow/ep_problem.hpp"

namespace auricle::workflow {

/// The domain that the options give, or else the one that the recording's layout implies.
[[nodiscard]] pinn::Domain choose_domain(const ProblemOptions& options, const LoadedRecording& file,
                                         std::optional<geometry::Mesh> mesh);

/// Where each site is in the domain. A site outside is refused unless `may_be_outside` says so of
/// it, and then gets no place.
[[nodiscard]] std::vector<std::optional<pinn::Place>> locate_sites(
    const pinn::Domain& domain, const pinn::Recording& recording,
    const std::function<bool(std::size_t site)>& may_be_outside, const io::Path& source);

}  // namespace auricle::workflow
