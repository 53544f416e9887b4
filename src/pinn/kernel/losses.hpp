#pragma once

#include "pinn/kernel/residual.hpp"

// The loss at one point, and its gradient with respect to the network's outputs there.
namespace auricle::pinn {

/// The most variables that a cell model may have.
constexpr int kMaxVariables = 4;
using PerVariable = std::array<float, kMaxVariables>;

/// The squared misfit, or 0 if `target` is NaN. `slope` gets the gradient of `weight` times that.
AURICLE_INLINE float score_misfit(float output, float target, float weight, float& slope) {
  const float misfit = std::isnan(target) ? 0 : output - target;
  slope = 2 * weight * misfit;
  return misfit * misfit;
}

/// The pseudo-Huber penalty and its slope: r² for small r, and linear beyond 1 / `sharpness`.
template <class Real>
AURICLE_INLINE Dual<Real> penalty(const Real& r, const Real& sharpness) {
  const Real root = sqrt(Real(1.0) + r * r * sharpness * sharpness);
  return {Real(2.0) * r * r / (root + Real(1.0)), Real(2.0) * r / root};
}

template <class Model, class Real>
struct EquationScore {
  typename Local<Model, Real>::Variables residuals;  ///< Unscaled.
  Real loss;
  Local<Model, Real> gradient;  ///< Of the weighted loss.
};

template <class Model, class Real>
AURICLE_INLINE EquationScore<Model, Real> score_equations(
    const Monodomain<Model, Real>& equations, const Local<Model, Real>& at, const Forcing<Real>& by,
    const Real& weight, const PerVariable& scales, float sharpness) {
  const auto residuals = equations.residuals(at, by);
  auto slopes = residuals;
  Real loss(0.0);
  for (std::size_t v = 0; v < residuals.size(); ++v) {
    const Real scale(scales[v]);
    const Dual<Real> cost = penalty(scale * residuals[v], Real(sharpness));
    loss = loss + cost.value;
    slopes[v] = weight * scale * cost.slope;
  }
  return {residuals, loss, equations.pull_back(at, by, slopes)};
}

}  // namespace auricle::pinn
