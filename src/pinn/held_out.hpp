#pragma once

#include <deque>
#include <vector>

#include "core/random.hpp"
#include "pinn/recording.hpp"

namespace auricle::pinn {

/// Samples that were taken out of a recording, so that training cannot see them.
class HeldOut {
 public:
  /// Leaves every `period`-th frame, starting with the first.
  static HeldOut all_but_every(std::size_t period, Recording& recording);
  /// Takes 4% of the samples, but about `most` at most, from all frames but the first. With the
  /// same `random`, a larger `most` takes the same ones and more.
  static HeldOut at_random(Random random, double most, Recording& recording);

  /// Puts the samples back. `contains` goes on telling which they are.
  void restore(Recording& recording);

  /// `index` counts as `Recording::values` does.
  [[nodiscard]] bool contains(std::size_t index) const { return taken_[index]; }

 private:
  explicit HeldOut(const Recording& recording) : taken_(recording.values.size()) {}
  void take(std::size_t index, Recording& recording);

  std::vector<bool> taken_;
  std::deque<float> values_;  ///< A vector would need room for two copies as it grew.
};

}  // namespace auricle::pinn
