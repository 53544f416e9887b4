#pragma once

#include <optional>

#include "pinn/field.hpp"
#include "pinn/problem.hpp"
#include "pinn/training/soap.hpp"
#include "pinn/training/terms.hpp"

namespace auricle::pinn {

struct RecipeOptions {
  enum class Kind { kDefault, kPaper };

  Kind kind = Kind::kDefault;
  bool for_gpu = false;  ///< Whose steps take no longer with many more points and neurons.
  std::optional<int> steps;
  std::optional<int> batch;  ///< Equation points in a step. The other terms keep their proportions.
  std::optional<int> width;
  std::optional<int> depth;
};

/// How to train: every choice, made before the first step.
struct Recipe {
  std::vector<Window> windows;  ///< Untrained. They take turns, a round of steps each.
  double overlap = 0;           ///< How far in time a window's training reaches past its ends.
  std::uint64_t seed = 0;

  int steps = 0;                 ///< For each window.
  int usual_steps = 0;           ///< Had the options not said.
  PerTerm<std::size_t> batch{};  ///< Points in a step, or fewer if the term has fewer.
  /// Collocation points drawn once, to be used again and again. With none, each step draws afresh,
  /// and mostly from where the loss is.
  PerTerm<std::size_t> fixed_points{};

  PerTerm<double> weights{1, 1, 1, 1};
  PerVariable residual_scales{1, 1, 1, 1};
  float sharpness = 0;

  OptimiserOptions optimiser;
  double rate = 0;
  double parameter_rate = 0;  ///< For the logarithms of the estimated parameters.
  /// Whether to warm the rate up and let it decay, to bring in the physics and then the parameters
  /// by degrees, and to weigh the physics by the data's noise.
  bool scheduled = false;

  int polish_iterations = 0;  ///< Of L-BFGS, after the steps.
  PerTerm<std::size_t> polish_batch{};

  /// `losses` are the recent ones.
  [[nodiscard]] PerTerm<double> weights_at(int step, const PerTerm<double>& losses) const;
  /// The share of the full rates.
  [[nodiscard]] double rate_shape_at(int step) const;
  [[nodiscard]] bool estimates_move_at(int step) const;
  [[nodiscard]] bool draws_afresh() const { return fixed_points[kEquations] == 0; }
};

[[nodiscard]] Recipe choose_recipe(const Problem& problem, const RecipeOptions& options,
                                   std::uint64_t seed);

}  // namespace auricle::pinn
