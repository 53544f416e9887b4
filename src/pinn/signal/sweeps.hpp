#pragma once

#include <array>
#include <span>
#include <vector>

// The loops that pass over every sample of a recording, on SIMD registers.
namespace auricle::pinn {

/// The least and the greatest value that is not NaN. Without one, the first is above the second.
[[nodiscard]] std::pair<float, float> sweep_range(std::span<const float> values);

/// For several sites, the sums of their samples, each replaced by the median of itself and the
/// site's nearest sample on either side. A sample counts once the next one has arrived.
struct MedianSums {
  /// The number of sites is a multiple of this.
  static constexpr std::size_t kGroup = 8;

  std::vector<double> before;   ///< The sample before the one that waits, or NaN.
  std::vector<double> waiting;  ///< The latest sample, or NaN.
  std::vector<double> sums;
  std::vector<double> counts;
};

/// `frame` has a sample or NaN for each site.
void sweep_medians(std::span<const float> frame, MedianSums& medians);

/// The coefficients of a polynomial in time, from the constant on.
using Cubic = std::array<double, 4>;

template <class Real>
[[nodiscard]] Real cubic_at(const Cubic& cubic, const Real& time) {
  return Real(cubic[0]) + time * (Real(cubic[1]) + time * (Real(cubic[2]) + time * Real(cubic[3])));
}

/// All that a least-squares cubic needs to know of some points.
template <class Real>
struct PowerSums {
  std::array<Real, 7> of_time{};    ///< Of its powers from 0, so the first is the count.
  std::array<Real, 4> of_values{};  ///< Each times a power of its time.
};

/// Of the points that lie below the cubic, or at most `margin` above it.
[[nodiscard]] PowerSums<double> sweep_below(const Cubic& cubic, double margin,
                                            std::span<const double> times,
                                            std::span<const double> values);

}  // namespace auricle::pinn
