#include "pinn/held_out.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace auricle::pinn {

void HeldOut::take(std::size_t index, Recording& recording) {
  if (std::isnan(recording.values[index])) return;
  taken_[index] = true;
  values_.push_back(std::exchange(recording.values[index], kMissing));
}

HeldOut HeldOut::all_but_every(std::size_t period, Recording& recording) {
  HeldOut held(recording);
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    if (frame % period == 0) continue;
    for (std::size_t site = 0; site < recording.sites.size(); ++site) {
      held.take(recording.index(frame, site), recording);
    }
  }
  return held;
}

HeldOut HeldOut::at_random(Random random, double most, Recording& recording) {
  constexpr double kShare = 0.04;
  const double present =
      std::ranges::count_if(recording.values, [](float v) { return !std::isnan(v); });
  const double share = std::min(kShare, most / present);
  HeldOut held(recording);
  for (std::size_t index = recording.sites.size(); index < recording.values.size(); ++index) {
    if (random.uniform() < share) held.take(index, recording);
  }
  return held;
}

void HeldOut::restore(Recording& recording) {
  for (std::size_t index = 0; !values_.empty(); ++index) {
    if (!taken_[index]) continue;
    recording.values[index] = values_.front();
    values_.pop_front();
  }
}

}  // namespace auricle::pinn
