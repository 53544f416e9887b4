#include "pinn/training/objective.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace auricle::pinn {

Objective::Objective(const Sampler& its_sampler, const Recipe& recipe,
                     const PerTerm<std::size_t>& batch,
                     const PerTerm<std::vector<float>>& stratum_losses)
    : sampler(its_sampler) {
  parallel_for(kTermCount, [&](std::size_t term) {
    const std::size_t count = stratum_losses[term].size();
    const bool endless = recipe.draws_afresh() && term >= kWall && count > 0;
    points[term] = endless ? batch[term] : std::min(batch[term], count);
    strata[term] = Strata(stratum_losses[term]);
  });
}

PerTerm<std::vector<float>> unknown_stratum_losses(const Sampler& sampler, const Recipe& recipe) {
  PerTerm<std::vector<float>> losses;
  for (int term = 0; term < kTermCount; ++term) {
    if (recipe.batch[term] > 0) losses[term].resize(sampler.strata(static_cast<Term>(term)));
  }
  return losses;
}

Physics physics_at(const Problem& problem, const Recipe& recipe, const Matrix& logs) {
  Physics physics{problem.cells.equations, problem.parameters(), problem.estimated,
                  recipe.residual_scales, recipe.sharpness};
  for (std::size_t e = 0; e < physics.estimated.size(); ++e) {
    physics.parameters[physics.estimated[e]] *= std::exp(logs[0][e]);
  }
  return physics;
}

}  // namespace auricle::pinn
