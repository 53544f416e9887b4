#pragma once

#include <array>

#include "cells/parameter.hpp"
#include "core/scalar.hpp"

namespace auricle::cells {

/// Fenton and Karma (1998). The two `tau_v_minus` are named by the range of u that they act in,
/// because sources disagree on which is the first.
struct FentonKarma {
  static constexpr std::string_view kName = "fenton-karma";
  static constexpr double kMillisecondsPerTimeUnit = 1;
  static constexpr VoltageScale kVoltage{.rest = -85, .span = 100};
  static constexpr double kDiffusion = 0.1;  ///< mm² per time unit.
  static constexpr std::array kVariables{Variable{"u", 0}, Variable{"v", 1}, Variable{"w", 1}};
  static constexpr std::array kParameters{Parameter{"tau_d", 0.125},
                                          Parameter{"tau_r", 70},
                                          Parameter{"tau_si", 114},
                                          Parameter{"tau_0", 32.5},
                                          Parameter{"tau_v_plus", 5.75},
                                          Parameter{"tau_v_minus_low", 82.5},
                                          Parameter{"tau_v_minus_high", 60},
                                          Parameter{"tau_w_plus", 300},
                                          Parameter{"tau_w_minus", 400},
                                          Parameter{"u_c", 0.16},
                                          Parameter{"u_v", 0.04},
                                          Parameter{"u_csi", 0.85},
                                          Parameter{"k", 10}};

  /// The named sets are those of 1998, and the numbered ones those of Fenton et al. (2002). Sets 2
  /// and 7 have no slow inward current, which a `tau_si` of `kNever` turns off.
  static constexpr double kNever = 1e12;
  using Set = ParameterSet<13>;
  static constexpr std::array kSets{
      Set{"br", {0.25, 33.33, 29, 12.5, 3.33, 19.6, 1250, 870, 41, 0.13, 0.04, 0.85, 10}},
      Set{"mbr", {0.25, 50, 44.84, 8.3, 3.33, 19.2, 1000, 667, 11, 0.13, 0.04, 0.85, 10}},
      Set{"mlr-1", {1 / 5.8, 130, 127, 12.5, 10, 18.2, 18.2, 1020, 80, 0.13, 0.04, 0.85, 10}},
      Set{"gp", {1 / 8.7, 25, 22.22, 12.5, 10, 40, 333, 1000, 65, 0.13, 0.025, 0.85, 10}},
      Set{"set-1", {0.41, 50, 45, 8.3, 3.33, 19.6, 1000, 667, 11, 0.13, 0.055, 0.85, 10}},
      Set{"set-2", {0.25, 190, kNever, 10, 10, 10, 10, kNever, kNever, 0.13, 0.04, 0.85, 10}},
      Set{"set-3", {0.25, 33.33, 29, 12.5, 3.33, 19.6, 1250, 870, 41, 0.13, 0.04, 0.85, 10}},
      Set{"set-4", {0.407, 34, 26.5, 9, 3.33, 15.6, 5, 350, 80, 0.15, 0.04, 0.45, 15}},
      Set{"set-5", {0.362, 33.33, 29, 5, 3.33, 12, 2, 1000, 100, 0.13, 0.04, 0.7, 15}},
      Set{"set-6", {0.395, 33.33, 29, 9, 3.33, 9, 8, 250, 60, 0.13, 0.04, 0.5, 15}},
      Set{"set-7", {0.25, 100, kNever, 12, 10, 7, 7, kNever, kNever, 0.13, 0.04, 0.85, 10}},
      Set{"set-8", {0.45, 33.25, 29, 12.5, 13.03, 19.6, 1250, 800, 40, 0.13, 0.04, 0.85, 10}},
      Set{"set-9", {0.25, 28, 29, 12.5, 3.33, 15, 2, 670, 61, 0.13, 0.05, 0.45, 10}},
      Set{"set-10", {1 / 8.7, 25, 22.22, 12.5, 10, 40, 333, 1000, 65, 0.13, 0.025, 0.85, 10}}};

  template <class Real>
  AURICLE_INLINE static std::array<Real, 3> rates(const std::array<Real, 13>& parameters,
                                                  const std::array<Real, 3>& state) {
    const auto& [tau_d, tau_r, tau_si, tau_0, tau_v_plus, tau_v_minus_low, tau_v_minus_high,
                 tau_w_plus, tau_w_minus, u_c, u_v, u_csi, k] = parameters;
    const auto& [u, v, w] = state;
    const Real one(1.0);
    // Reciprocals of parameters, not divisions by them, so that they hoist out of a loop.
    const Real excited = v * (one - u) * (u - u_c) * (one / tau_d) - one / tau_r;
    const Real slow_inward = w * (one + tanh(k * (u - u_csi))) * (Real(0.5) / tau_si);
    const Real v_opening = switch_at(u, u_v, one / tau_v_minus_high, one / tau_v_minus_low);
    return {switch_at(u, u_c, excited, -u * (one / tau_0)) + slow_inward,
            switch_at(u, u_c, -v * (one / tau_v_plus), (one - v) * v_opening),
            switch_at(u, u_c, -w * (one / tau_w_plus), (one - w) * (one / tau_w_minus))};
  }
};

}  // namespace auricle::cells
