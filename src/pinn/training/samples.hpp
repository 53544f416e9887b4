#pragma once

#include <cstdint>
#include <vector>

#include "pinn/recording.hpp"

namespace auricle::pinn {

/// Numbers the samples that a recording has within a stretch of time, so that neighbours in number
/// are neighbours in the tissue. It keeps only where the gaps are, and so needs little memory.
class Samples {
 public:
  struct Sample {
    std::uint32_t frame;
    std::uint32_t site;
  };

  Samples(const Recording& recording, const Interval& time);

  [[nodiscard]] std::size_t size() const { return runs_.back().first; }

  [[nodiscard]] Sample operator[](std::size_t index) const {
    const Run* run = &runs_[shortcuts_[index / kShortcutStride]];
    while (run[1].first <= index) ++run;
    return {run->frame, sites_[run->place + (index - run->first)]};
  }

 private:
  static constexpr std::size_t kShortcutStride = 256;

  /// Samples of one frame with no gap between them.
  struct Run {
    std::size_t first;
    std::uint32_t frame;
    std::uint32_t place;  ///< In `sites_`.
  };

  std::vector<std::uint32_t> sites_;      ///< Those with any sample.
  std::vector<Run> runs_;                 ///< The last only marks the end.
  std::vector<std::uint32_t> shortcuts_;  ///< The run of every `kShortcutStride`-th sample.
};

}  // namespace auricle::pinn
