#pragma once

#include <array>

#include "cells/parameter.hpp"
#include "core/scalar.hpp"

namespace auricle::cells {

/// Aliev and Panfilov (1996).
struct AlievPanfilov {
  static constexpr std::string_view kName = "aliev-panfilov";
  static constexpr double kMillisecondsPerTimeUnit = 12.9;
  static constexpr VoltageScale kVoltage{.rest = -80, .span = 100};
  static constexpr double kDiffusion = 0.1;  ///< mm² per time unit.
  static constexpr std::array kVariables{Variable{"u", 0}, Variable{"w", 0}};
  static constexpr std::array kParameters{
      Parameter{"a", 0.01, Parameter::Range::kNonNegative},
      Parameter{"b", 0.15, Parameter::Range::kNonNegative},
      Parameter{"k", 8},
      Parameter{"mu1", 0.2, Parameter::Range::kNonNegative},
      Parameter{"mu2", 0.3},
      Parameter{"epsilon", 0.002, Parameter::Range::kNonNegative}};

  template <class Real>
  AURICLE_INLINE static std::array<Real, 2> rates(const std::array<Real, 6>& parameters,
                                                  const std::array<Real, 2>& state) {
    const auto& [a, b, k, mu1, mu2, epsilon] = parameters;
    const auto& [u, w] = state;
    const Real zero(0.0);
    const Real one(1.0);
    // The model has a pole at u = -mu2. No solution goes there, but an untrained network may.
    const Real recovery = epsilon + mu1 * w / (mu2 + switch_at(u, zero, u, zero));
    return {k * u * (u - a) * (one - u) - u * w, -recovery * (w + k * u * (u - b - one))};
  }
};

}  // namespace auricle::cells
