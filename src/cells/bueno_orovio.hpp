#pragma once

#include <array>

#include "cells/parameter.hpp"
#include "core/scalar.hpp"

namespace auricle::cells {

/// Bueno-Orovio, Cherry and Fenton (2008), the minimal model of human ventricle. Its potential
/// peaks near 1.5. The defaults are the epicardial set.
struct BuenoOrovio {
  static constexpr std::string_view kName = "bueno-orovio";
  static constexpr double kMillisecondsPerTimeUnit = 1;
  static constexpr VoltageScale kVoltage{.rest = -84, .span = 85.7, .height = 1.3};
  static constexpr double kDiffusion = 0.1171;  ///< mm² per time unit.
  static constexpr std::array kVariables{Variable{"u", 0}, Variable{"v", 1}, Variable{"w", 1},
                                         Variable{"s", 0}};
  // clang-format off
  static constexpr std::array kParameters{
      Parameter{"u_u", 1.55}, Parameter{"theta_v_minus", 0.006}, Parameter{"theta_o", 0.006},
      Parameter{"tau_v1_minus", 60}, Parameter{"tau_v2_minus", 1150},
      Parameter{"tau_w1_minus", 60}, Parameter{"tau_w2_minus", 15},
      Parameter{"k_w_minus", 65}, Parameter{"u_w_minus", 0.03}, Parameter{"tau_w_plus", 200},
      Parameter{"tau_fi", 0.11}, Parameter{"tau_o1", 400}, Parameter{"tau_o2", 6},
      Parameter{"tau_so1", 30.0181}, Parameter{"tau_so2", 0.9957},
      Parameter{"k_so", 2.0458}, Parameter{"u_so", 0.65}, Parameter{"tau_s2", 16},
      Parameter{"tau_si", 1.8875}, Parameter{"tau_w_inf", 0.07}, Parameter{"w_inf_star", 0.94},
      Parameter{"theta_v", 0.3}, Parameter{"theta_w", 0.13}, Parameter{"tau_v_plus", 1.4506},
      Parameter{"tau_s1", 2.7342}, Parameter{"k_s", 2.0994}, Parameter{"u_s", 0.9087}};

  using Set = ParameterSet<27>;
  static constexpr std::array kSets{
      Set{"endo", {1.56, 0.2, 0.006, 75, 10, 6, 140, 200, 0.016, 280, 0.1, 470, 6, 40, 1.2, 2, 0.65,
                   2, 2.9013, 0.0273, 0.78, 0.3, 0.13, 1.4506, 2.7342, 2.0994, 0.9087}},
      Set{"mid", {1.61, 0.1, 0.005, 80, 1.4506, 70, 8, 200, 0.016, 280, 0.078, 410, 7, 91, 0.8, 2.1,
                  0.6, 4, 3.3849, 0.01, 0.5, 0.3, 0.13, 1.4506, 2.7342, 2.0994, 0.9087}}};
  // clang-format on

  template <class Real>
  AURICLE_INLINE static std::array<Real, 4> rates(const std::array<Real, 27>& parameters,
                                                  const std::array<Real, 4>& state) {
    const auto& [u_u, theta_v_minus, theta_o, tau_v1_minus, tau_v2_minus, tau_w1_minus,
                 tau_w2_minus, k_w_minus, u_w_minus, tau_w_plus, tau_fi, tau_o1, tau_o2, tau_so1,
                 tau_so2, k_so, u_so, tau_s2, tau_si, tau_w_inf, w_inf_star, theta_v, theta_w,
                 tau_v_plus, tau_s1, k_s, u_s] = parameters;
    const auto& [u, v, w, s] = state;
    const Real zero(0.0);
    const Real one(1.0);
    const Real tau_so = tau_so1 + (tau_so2 - tau_so1) * rise(k_so * (u - u_so));
    const Real tau_w_minus =
        tau_w1_minus + (tau_w2_minus - tau_w1_minus) * rise(k_w_minus * (u - u_w_minus));
    const Real w_inf = switch_at(u, theta_o, w_inf_star, one - u * (one / tau_w_inf));

    const Real fast_inward = v * (u - theta_v) * (u_u - u) * (one / tau_fi);
    const Real plateau = w * s * (one / tau_si) - one / tau_so;
    const Real leak = -u * switch_at(u, theta_o, one / tau_o2, one / tau_o1);
    const Real v_below =
        switch_at(u, theta_v_minus, -v * (one / tau_v2_minus), (one - v) * (one / tau_v1_minus));
    return {switch_at(u, theta_v, fast_inward, zero) + switch_at(u, theta_w, plateau, leak),
            switch_at(u, theta_v, -v * (one / tau_v_plus), v_below),
            switch_at(u, theta_w, -w * (one / tau_w_plus), (w_inf - w) / tau_w_minus),
            (rise(k_s * (u - u_s)) - s) * switch_at(u, theta_w, one / tau_s2, one / tau_s1)};
  }

  /// A smooth step from 0 to 1.
  template <class Real>
  AURICLE_INLINE static Real rise(const Real& x) {
    return Real(0.5) + Real(0.5) * tanh(x);
  }
};

}  // namespace auricle::cells
