#pragma once

#include <functional>

#include "pinn/problem.hpp"
#include "report/page.hpp"
#include "simulation/case.hpp"

namespace auricle::report {

/// What a fit or a calibration made of a recording.
struct Reconstruction {
  const pinn::Problem& problem;
  const pinn::Recording& recording;  ///< The problem's, with any samples that were held out.
  /// The first `variables` of the potential and the gates, as [variable][time * points + point].
  std::function<std::vector<std::vector<float>>(std::span<const geometry::Point> points,
                                                std::span<const double> times, int variables)>
      predict;
  /// Whether a sample, counted as in `Recording::values`, was kept from the fit.
  std::function<bool(std::size_t sample)> is_held_out;
  std::size_t train_every = 1;
  const simulation::Case* calibrated = nullptr;  ///< For its map of D, if it has one.
};

/// The page's data. It asks for three predictions, each of a bounded size.
[[nodiscard]] Json reconstruction_pictures(const Reconstruction& found);

}  // namespace auricle::report
