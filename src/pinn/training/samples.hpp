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

  /// Samples of one frame with no gap between them.
  struct Run {
    std::size_t first;
    std::uint32_t frame;
    std::uint32_t place;  ///< In `sites`.
  };

  struct View {
    std::size_t size;
    std::span<const std::uint32_t> sites;      ///< Those with any sample.
    std::span<const Run> runs;                 ///< The last only marks the end.
    std::span<const std::uint32_t> shortcuts;  ///< The run of every `kShortcutStride`-th sample.

    [[nodiscard]] AURICLE_INLINE Sample operator[](std::size_t index) const {
      const Run* run = &runs[shortcuts[index / kShortcutStride]];
      while (run[1].first <= index) ++run;
      return {run->frame, sites[run->place + (index - run->first)]};
    }
  };

  Samples(const Recording& recording, const Interval& time);

  [[nodiscard]] View view() const { return {runs_.back().first, sites_, runs_, shortcuts_}; }

 private:
  static constexpr std::size_t kShortcutStride = 256;

  std::vector<std::uint32_t> sites_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> shortcuts_;
};

}  // namespace auricle::pinn
