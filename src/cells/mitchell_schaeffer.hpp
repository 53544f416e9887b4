#pragma once

#include <array>

#include "cells/parameter.hpp"
#include "core/scalar.hpp"

namespace auricle::cells {

/// Mitchell and Schaeffer (2003).
struct MitchellSchaeffer {
  static constexpr std::string_view kName = "mitchell-schaeffer";
  static constexpr double kMillisecondsPerTimeUnit = 1;
  static constexpr VoltageScale kVoltage{.rest = -80, .span = 100};
  static constexpr double kDiffusion = 0.1;  ///< mm² per time unit.
  static constexpr std::array kVariables{Variable{"u", 0}, Variable{"h", 1}};
  static constexpr std::array kParameters{Parameter{"tau_in", 0.3}, Parameter{"tau_out", 6},
                                          Parameter{"tau_open", 120}, Parameter{"tau_close", 150},
                                          Parameter{"u_gate", 0.13}};

  template <class Real>
  AURICLE_INLINE static std::array<Real, 2> rates(const std::array<Real, 5>& parameters,
                                                  const std::array<Real, 2>& state) {
    const auto& [tau_in, tau_out, tau_open, tau_close, u_gate] = parameters;
    const auto& [u, h] = state;
    const Real one(1.0);
    return {h * u * u * (one - u) * (one / tau_in) - u * (one / tau_out),
            switch_at(u, u_gate, -h * (one / tau_close), (one - h) * (one / tau_open))};
  }
};

}  // namespace auricle::cells
