#pragma once

#include <algorithm>
#include <cmath>

#include "core/portable.hpp"

namespace auricle::pinn {

/// One step of Adam, for any one number.
struct Adam {
  float keep_mean;
  float keep_variance;
  float rate;  ///< Raised to make up for moments that began at zero.

  /// Takes `slope` into the moments, and returns how far to go against it.
  AURICLE_INLINE float move(float slope, float& mean, float& variance) const {
    constexpr float kTiny = 1e-10F;
    mean = keep_mean * mean + (1 - keep_mean) * slope;
    variance = keep_variance * variance + (1 - keep_variance) * slope * slope;
    // Just after a change of basis the variance may lag far behind the mean.
    return rate * mean / std::max(std::sqrt(variance) + kTiny, std::abs(mean));
  }
};

}  // namespace auricle::pinn
