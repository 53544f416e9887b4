#pragma once

#include "pinn/training/sampler.hpp"
#include "pinn/training/strata.hpp"

namespace auricle::pinn {

/// One window's loss, as it is estimated on batches of points.
struct Objective {
  /// `batch` has the points that the recipe would like. Draws dwell on the strata with the largest
  /// losses.
  Objective(const Sampler& its_sampler, const Recipe& recipe, const PerTerm<std::size_t>& batch,
            const PerTerm<std::vector<float>>& stratum_losses);

  const Sampler& sampler;
  PerTerm<std::size_t> points{};  ///< In a batch.
  PerTerm<Strata> strata;
};

/// Zeros, one for each stratum of each term that the recipe uses.
[[nodiscard]] PerTerm<std::vector<float>> unknown_stratum_losses(const Sampler& sampler,
                                                                 const Recipe& recipe);

/// The equations, with each estimate at its first guess times the exponential of its `logs`.
[[nodiscard]] Physics physics_at(const Problem& problem, const Recipe& recipe, const Matrix& logs);

}  // namespace auricle::pinn
