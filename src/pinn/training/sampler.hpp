#pragma once

#include "pinn/training/forcing.hpp"
#include "pinn/training/picker.hpp"
#include "pinn/training/recipe.hpp"
#include "pinn/training/strata.hpp"

namespace auricle::pinn {

/// The points of each loss term within one window of time, in strata of equal size.
class Sampler {
 public:
  Sampler(const Problem& problem, const Recipe& recipe, const Interval& window);

  /// 0 if the term has no points.
  [[nodiscard]] std::size_t strata(Term term) const { return strata_[term]; }
  [[nodiscard]] int channels(Term term) const;
  [[nodiscard]] Picker picker() const;

  /// Has this window start from the state that the one before it has reached. That one has watched
  /// the hidden gates for longer, and knows them better.
  void start_from(const Network& earlier);

  /// Starts loading the samples of data strata that are about to be written.
  void prefetch(std::span<const Strata::Draw> draws) const;

  /// Makes the tile's `point` a uniform draw from the stratum.
  void write(Term term, std::size_t stratum, Random& random, Tile& tile, int point) const;

 private:
  void start_from_first_frame();
  [[nodiscard]] Place place_of(const Pick& pick, Random& random) const;

  const Problem& problem_;
  const Recipe& recipe_;
  Stimulation stimulation_;
  Interval time_;
  Samples samples_;
  double start_time_;
  std::vector<std::optional<Place>> start_places_;
  std::vector<std::vector<float>> start_state_;  ///< [variable][place], as far as it is known.
  PerTerm<std::size_t> strata_{};
};

}  // namespace auricle::pinn
