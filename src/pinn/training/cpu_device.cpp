#include <algorithm>

#include "core/threads.hpp"
#include "pinn/kernel/crew.hpp"
#include "pinn/training/device.hpp"

namespace auricle::pinn {
namespace {

/// An objective's batch, cut into tiles.
class TiledBatch {
 public:
  explicit TiledBatch(const Objective& objective) : objective_(objective) {
    for (const Term term : {kEquations, kData, kStart, kWall}) {
      const std::size_t all = objective.points[term];
      const std::size_t per_tile = Tile::capacity(objective.sampler.channels(term));
      for (std::size_t first = 0; first < all; first += per_tile) {
        parts_.push_back({term, first, static_cast<int>(std::min(per_tile, all - first))});
      }
    }
  }

  /// Each term's mean loss. The gradient of their weighted sum is left with `crew`.
  PerTerm<double> evaluate(const Network& network, const std::vector<Matrix>& transposed,
                           const Physics& physics, const Batch& batch, Crew& crew) {
    crew.for_each_tile(parts_.size(), [&](std::size_t index, Tile& tile, Workspace& work) {
      Part& part = parts_[index];
      fill(part, batch.weights[part.term], batch.random.stream(index), tile);
      forward(network, tile, work);
      score(physics, tile, work);
      backward(network, transposed, tile, work);
      part.losses = work.losses;
      part.loss = 0;
      for (int p = 0; p < part.points; ++p) part.loss += part.draws[p].weight * part.losses[p];
    });
    PerTerm<double> losses{};
    for (const Part& part : parts_) losses[part.term] += part.loss / objective_.points[part.term];
    return losses;
  }

  /// Blends the losses of the last points into those of their strata.
  void learn(PerTerm<std::vector<float>>& stratum_losses) const {
    for (const Part& part : parts_) {
      for (int p = 0; p < part.points; ++p) {
        Strata::blend(part.losses[p], stratum_losses[part.term][part.draws[p].stratum]);
      }
    }
  }

 private:
  /// One tile, and what was found on it. Aligned, so that threads share no line.
  struct alignas(64) Part {
    Term term;
    std::size_t first;
    int points;
    double loss = 0;
    Tile::PerPoint<Strata::Draw> draws{};
    Tile::PerPoint<float> losses{};
  };

  void fill(Part& part, double weight, Random random, Tile& tile) const {
    const Sampler& sampler = objective_.sampler;
    const std::span deck = objective_.strata[part.term].deck();
    const std::size_t all = objective_.points[part.term];
    tile.channels = sampler.channels(part.term);
    tile.points = part.points;
    // A loop of their own lets the draws' cache misses overlap.
    for (int p = 0; p < part.points; ++p) {
      part.draws[p] = Strata::draw(deck, part.first + p, all, random);
    }
    if (part.term == kData) sampler.prefetch(std::span(part.draws).first(part.points));
    for (int p = 0; p < part.points; ++p) {
      sampler.write(part.term, part.draws[p].stratum, random, tile, p);
      tile.weights[p] = static_cast<float>(weight * part.draws[p].weight / all);
    }
  }

  const Objective& objective_;
  std::vector<Part> parts_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(const Problem& problem, const Recipe& recipe)
      : problem_(problem),
        recipe_(recipe),
        estimate_optimiser_(kEstimateOptimiser, Matrix(1, std::ssize(problem.estimated))),
        crew_(recipe.windows.front().network) {
    for (const Matrix& layer : recipe.windows.front().network.layers) {
      optimisers_.emplace_back(recipe.optimiser, layer);
    }
  }

  PerTerm<double> descend(const Objective& objective, std::span<const Step> steps, Turn& turn,
                          const Report& report) override {
    TiledBatch tiles(objective);
    std::vector<Matrix> transposed = transposed_layers(turn.network);
    PerTerm<double> mean{};
    int done = 0;
    for (const auto& [batch, rate, parameter_rate] : steps) {
      const Physics physics = physics_at(problem_, recipe_, turn.estimates.logs);
      const auto losses = tiles.evaluate(turn.network, transposed, physics, batch, crew_);
      update_layers(tiles, rate, turn, transposed);
      collect_log_gradient(physics, estimate_optimiser_.gradient());
      if (parameter_rate > 0) {
        estimate_optimiser_.step(parameter_rate, turn.estimates.moments, turn.estimates.logs);
      }
      for (int term = 0; term < kTermCount; ++term) mean[term] += losses[term] / steps.size();
      report(++done, losses);
    }
    return mean;
  }

  Loss loss_on(const Objective& objective, const Network& like, const Batch& batch) override {
    return [this, batch, network = like, tiles = TiledBatch(objective)](
               const std::vector<Matrix>& unknowns, std::vector<Matrix>& gradient) mutable {
      network.layers.assign(unknowns.begin(), unknowns.end() - 1);
      const Physics physics = physics_at(problem_, recipe_, unknowns.back());
      const auto losses =
          tiles.evaluate(network, transposed_layers(network), physics, batch, crew_);
      for (std::size_t l = 0; l < network.layers.size(); ++l) crew_.collect(l, gradient[l]);
      collect_log_gradient(physics, gradient.back());
      return losses;
    };
  }

 private:
  void update_layers(const TiledBatch& tiles, double rate, Turn& turn,
                     std::vector<Matrix>& transposed) {
    std::vector<Matrix>& layers = turn.network.layers;
    parallel_for(layers.size(), [&](std::size_t l) {
      crew_.collect(l, optimisers_[l].gradient());
      optimisers_[l].step(rate, turn.learner.moments[l], layers[l]);
      if (l > 0) transpose(layers[l], transposed[l]);
      // The output layer is small, which leaves its thread time for this.
      if (l + 1 == layers.size() && recipe_.draws_afresh())
        tiles.learn(turn.learner.stratum_losses);
    });
  }

  void collect_log_gradient(const Physics& physics, Matrix& gradient) {
    std::ranges::transform(crew_.collect_parameter_gradient(physics.estimated.size()),
                           physics.estimates(), gradient[0], std::multiplies{});
  }

  const Problem& problem_;
  const Recipe& recipe_;
  std::vector<Optimiser> optimisers_;  ///< One for each layer.
  Optimiser estimate_optimiser_;
  Crew crew_;
};

}  // namespace

std::unique_ptr<Device> cpu_device(const Problem& problem, const Recipe& recipe) {
  return std::make_unique<CpuDevice>(problem, recipe);
}

}  // namespace auricle::pinn
