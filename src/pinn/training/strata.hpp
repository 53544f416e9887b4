#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace auricle::pinn {

/// Importance sampling over equal parts of a loss term's points.
///
/// Most of the loss sits in the few strata that a front crosses. Drawing those more often, with
/// weights that undo the favour, gives the same gradient on average with far less noise.
class Strata {
 public:
  struct Draw {
    std::uint32_t stratum;
    float weight;
  };

  /// `losses` is each stratum's recent loss. If they are equal, all strata are drawn alike.
  explicit Strata(std::span<const float> losses);
  Strata() = default;

  /// Each stratum once and the costly ones many times, in order.
  [[nodiscard]] std::span<const Draw> deck() const { return deck_; }

  /// One of `count` draws that are spread evenly over a deck.
  [[nodiscard]] AURICLE_INLINE static Draw draw(std::span<const Draw> deck, std::size_t index,
                                                std::size_t count, Random& random) {
    const double quantile = (index + random.uniform(1e-6, 1 - 1e-6)) / static_cast<double>(count);
    return deck[static_cast<std::size_t>(quantile * static_cast<double>(deck.size()))];
  }

  /// Takes a point's loss into what is known of its stratum's.
  AURICLE_INLINE static void blend(float loss, float& known) { known += 0.25F * (loss - known); }

 private:
  std::vector<Draw> deck_;
};

}  // namespace auricle::pinn
