#pragma once

#include <algorithm>
#include <span>

#include "pinn/kernel/residual.hpp"

namespace auricle::pinn {

/// When the stimuli act. It owns nothing, so a GPU's threads can use a copy.
struct Pulses {
  struct Train {
    bool jumps;  ///< A clamp or a reset, not a current.
    bool sets_gates;
    float value;
    double duration;
    std::size_t first_onset;
    std::size_t onset_count;
  };

  std::span<const Train> trains;
  std::span<const double> onsets;
  /// No network can make the potential jump. It is excused from its equation for this long before,
  /// about the time of an upstroke.
  double jump_time;

  /// `covers(i)` says whether train `i` acts on the place in question.
  template <class Covers>
  [[nodiscard]] AURICLE_INLINE Forcing<float> at(double time, const Covers& covers) const {
    Forcing<float> forcing{.obeys = 1};
    for (std::size_t i = 0; i < trains.size(); ++i) {
      const Train& train = trains[i];
      const double* const first = onsets.data() + train.first_onset;
      const double* const end = first + train.onset_count;
      const double* const next = std::upper_bound(first, end, time);
      // An instant's reset lasts just long enough to be sampled.
      const double duration = std::max(train.duration, train.jumps ? jump_time / 8 : 0);
      const bool is_on = next != first && time < next[-1] + duration;
      const bool is_near = train.jumps && next != end && *next - time < jump_time;
      if (!(is_on || is_near) || !covers(i)) continue;
      if (train.jumps) {
        forcing = {.held = is_on ? 1.0F : 0.0F,
                   .level = train.value,
                   .frees_gates = train.sets_gates ? 1.0F : 0.0F};
      } else {
        forcing.current += train.value;
      }
    }
    return forcing;
  }
};

}  // namespace auricle::pinn
