#pragma once

#include <functional>

#include "pinn/problem.hpp"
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

/// A prediction at some points and rising times.
class Predicted {
 public:
  Predicted(const Reconstruction& found, std::span<const geometry::Point> points,
            std::span<const double> times, std::size_t variables)
      : points_(points.size()),
        values_(found.predict(points, times, static_cast<int>(variables))) {}

  /// As [variable][point].
  [[nodiscard]] std::vector<std::vector<float>> at(std::size_t time) const {
    std::vector<std::vector<float>> rows;
    rows.reserve(values_.size());
    for (const std::vector<float>& all : values_) {
      rows.emplace_back(all.begin() + time * points_, all.begin() + (time + 1) * points_);
    }
    return rows;
  }

 private:
  std::size_t points_;
  std::vector<std::vector<float>> values_;
};

}  // namespace auricle::report
