#pragma once

#include "pinn/signal/traces.hpp"

namespace auricle::pinn {

/// The passages of a potential in the model's units between rest and excitation.
struct Strokes {
  std::vector<double> rises;  ///< The milliseconds that each took.
  std::vector<double> falls;
  double rises_per_site = 0;  ///< The median, of the sites that rise or fall.
  /// For each of those that is sampled often enough: about how many more of its rises than of its
  /// falls are abrupt.
  std::vector<double> abrupt_rises;

  /// An action potential rises fast and falls slowly. True only where the opposite is clear.
  [[nodiscard]] bool look_inverted() const;
};

[[nodiscard]] Strokes find_strokes(const Recording& recording, double milliseconds);

}  // namespace auricle::pinn
