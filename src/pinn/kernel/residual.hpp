#pragma once

#include <array>

#include "core/dual.hpp"

namespace auricle::pinn {

/// What a stimulus does at a point. With none, `obeys` is 1 and the rest are 0.
template <class Real>
struct Forcing {
  Real current;
  Real obeys;  ///< 0 where the potential is not free to follow its equation.
  Real held;   ///< 1 where it is held at `level` instead.
  Real level;
  Real frees_gates;  ///< 1 where they are being set, and so do not follow their equations.
};

/// What the equations ask of the network at a point, or the loss's gradient with respect to that.
template <class Model, class Real>
struct Local {
  using Variables = std::array<Real, Model::kVariables.size()>;
  Variables state;
  Variables rate;
  Real laplacian;
};

/// The monodomain equations with one cell model, for any number type.
template <class Model, class Real>
struct Monodomain {
  static constexpr std::size_t kVariables = Model::kVariables.size();
  static constexpr std::size_t kParameters = Model::kParameters.size();
  using Point = Local<Model, Real>;
  using Variables = typename Point::Variables;

  std::array<Real, kParameters> parameters;
  Real diffusion;

  [[nodiscard]] AURICLE_INLINE Variables residuals(const Point& at, const Forcing<Real>& by) const {
    Variables residual = Model::rates(parameters, at.state);
    for (std::size_t v = 0; v < kVariables; ++v) residual[v] = at.rate[v] - residual[v];
    for (std::size_t v = 1; v < kVariables; ++v)
      residual[v] = (Real(1.0) - by.frees_gates) * residual[v];
    residual[0] = by.obeys * (residual[0] - diffusion * at.laplacian - by.current) +
                  by.held * (at.state[0] - by.level);
    return residual;
  }

  /// The loss's gradient with respect to `at`, given that with respect to the residuals.
  [[nodiscard]] AURICLE_INLINE Point pull_back(const Point& at, const Forcing<Real>& by,
                                               const Variables& d_residual) const {
    Point d;
    for (std::size_t v = 1; v < kVariables; ++v)
      d.rate[v] = (Real(1.0) - by.frees_gates) * d_residual[v];
    d.rate[0] = by.obeys * d_residual[0];
    d.laplacian = -diffusion * d.rate[0];
#pragma GCC unroll 1
    for (std::size_t v = 0; v < kVariables; ++v) d.state[v] = -reaction_slope(at, d.rate, v);
    d.state[0] = d.state[0] + by.held * d_residual[0];
    return d;
  }

  /// The loss's gradient for a parameter, with D as the last one, given the result of `pull_back`.
  [[nodiscard]] AURICLE_INLINE Real parameter_gradient(const Point& at, const Point& d,
                                                       std::size_t parameter) const {
    if (parameter == kParameters) return -d.rate[0] * at.laplacian;
    return -reaction_slope(at, d.rate, kVariables + parameter);
  }

 private:
  /// The slope of `weights` · rates along one variable, or after them one parameter.
  [[nodiscard]] AURICLE_INLINE Real reaction_slope(const Point& at, const Variables& weights,
                                                   std::size_t along) const {
    std::array<Dual<Real>, kVariables> state;
    std::array<Dual<Real>, kParameters> constants;
    for (std::size_t v = 0; v < kVariables; ++v) {
      state[v] = {at.state[v], Real(v == along ? 1.0 : 0.0)};
    }
    for (std::size_t p = 0; p < kParameters; ++p) {
      constants[p] = {parameters[p], Real(kVariables + p == along ? 1.0 : 0.0)};
    }
    const auto rates = Model::rates(constants, state);
    Real sum(0.0);
    for (std::size_t v = 0; v < kVariables; ++v) sum = sum + weights[v] * rates[v].slope;
    return sum;
  }
};

}  // namespace auricle::pinn
