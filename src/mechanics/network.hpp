#pragma once

#include "mechanics/law.hpp"

namespace auricle::mechanics {

struct Moments;

/// The training of Peirlinck, Linka and Kuhl (2025).
struct NetworkOptions {
  /// Weights of the penalty, each trained in turn. Larger ones give shorter laws. As in the paper,
  /// they are relative to squared stress in kPa.
  std::vector<double> alphas{10, 1, 0.1, 0.01};
  /// The penalty is the sum of the weights to this power.
  double p = 1;
  /// The loss has local minima, so the best of several seeded starts is kept.
  int restarts = 4;
};

/// Trains two non-negative weights for each of `terms` with Adam, on the loss
/// `error_scale` error + alpha sum(w^p). The law holds the terms that survive.
[[nodiscard]] Law train_network(const Moments& moments, TermSet terms, double error_scale,
                                double alpha, const NetworkOptions& options, std::uint64_t seed);

}  // namespace auricle::mechanics
