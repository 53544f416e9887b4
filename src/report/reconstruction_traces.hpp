#pragma once

#include "report/canvas.hpp"
#include "report/reconstruction.hpp"

namespace auricle::report {

/// The page's "traces": the reconstruction and the samples at some of the sites in `candidates`.
[[nodiscard]] Json reconstruction_traces(const Reconstruction& found, const Canvas& canvas,
                                         const std::vector<int>& candidates);

}  // namespace auricle::report
