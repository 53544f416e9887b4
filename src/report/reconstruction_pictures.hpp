#pragma once

#include "report/page.hpp"
#include "report/reconstruction.hpp"

namespace auricle::report {

/// The page's data. It asks for three predictions, each of a bounded size.
[[nodiscard]] Json reconstruction_pictures(const Reconstruction& found);

}  // namespace auricle::report
