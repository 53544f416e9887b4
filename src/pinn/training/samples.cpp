#include "pinn/training/samples.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace auricle::pinn {

Samples::Samples(const Recording& recording, const Interval& time)
    : sites_(spatial_order(recording.sites)) {
  const std::vector<double>& times = recording.times;
  const std::uint32_t begin = std::ranges::lower_bound(times, time.begin) - times.begin();
  const std::uint32_t end = std::ranges::upper_bound(times, time.end) - times.begin();
  const auto has = [&](std::uint32_t frame, std::uint32_t site) {
    return !std::isnan(recording.values[recording.index(frame, site)]);
  };
  std::vector<char> recorded(sites_.size());
  for (std::uint32_t frame = begin; frame < end; ++frame) {
    for (std::uint32_t site = 0; site < recorded.size(); ++site) {
      if (has(frame, site)) recorded[site] = 1;
    }
  }
  std::erase_if(sites_, [&](std::uint32_t site) { return recorded[site] == 0; });

  std::size_t count = 0;
  for (std::uint32_t frame = begin; frame < end; ++frame) {
    bool in_run = false;
    for (std::uint32_t place = 0; place < sites_.size(); ++place) {
      const bool was_in_run = std::exchange(in_run, has(frame, sites_[place]));
      if (!in_run) continue;
      if (!was_in_run) runs_.push_back({count, frame, place});
      if (count++ % kShortcutStride == 0) shortcuts_.push_back(runs_.size() - 1);
    }
  }
  runs_.push_back({count, end, 0});
}

}  // namespace auricle::pinn
