#pragma once

#include "pinn/signal/traces.hpp"
#include "pinn/units.hpp"

namespace auricle::pinn {

inline constexpr int kHighestDriftDegree = 3;

struct LevelOptions {
  double milliseconds = 1;
  bool inverted = false;  ///< Whether the signal falls when the tissue is excited.
  int drift_degree = 0;
};

/// The resting level and the height of the action potentials at each of `sites`. A site whose
/// height is lost in its noise, or is under a tenth of the others', holds no signal.
[[nodiscard]] SiteScales find_levels(const Recording& recording, std::span<const std::size_t> sites,
                                     const LevelOptions& options);

/// The medians over the sites that are fully excited. NaN if there are none.
struct CommonLevels {
  double rest;
  double height;
  double rest_spread;  ///< Between the quartiles, as a share of the height.
};

[[nodiscard]] CommonLevels find_common_levels(const Recording& recording,
                                              const LevelOptions& options);

}  // namespace auricle::pinn
