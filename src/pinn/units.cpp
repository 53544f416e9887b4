#include "pinn/units.hpp"

#include <algorithm>
#include <span>

#include "core/blocks.hpp"
#include "geometry/nearest.hpp"

namespace auricle::pinn {
namespace {

constexpr std::size_t kSamplesInTask = 1 << 18;

std::vector<float> resting_levels(const SiteScales& scales, double time) {
  const auto phase = static_cast<float>(scales.phase(time));
  std::vector<float> levels(scales.sites.size());
  for (std::size_t power = scales.rests.size() / levels.size(); power-- > 0;) {
    const float* const terms = &scales.rests[power * levels.size()];
    for (std::size_t s = 0; s < levels.size(); ++s) levels[s] = levels[s] * phase + terms[s];
  }
  return levels;
}

/// Calls `convert(levels, values)` in parallel, with each frame's resting levels and samples.
template <class Convert>
void convert_frames(const SiteScales& scales, Recording& recording, const Convert& convert) {
  const auto convert_each = [&](std::size_t first, std::size_t last) {
    for (std::size_t frame = first; frame < last; ++frame) {
      convert(resting_levels(scales, recording.times[frame]),
              &recording.values[recording.index(frame, 0)]);
    }
  };
  parallel_blocks(recording.times.size(), kSamplesInTask / recording.sites.size() + 1,
                  convert_each);
}

template <class Convert>
void convert_samples(std::vector<float>& values, const Convert& convert) {
  parallel_blocks(values.size(), kSamplesInTask, [&](std::size_t first, std::size_t last) {
    for (float& value : std::span(values).subspan(first, last - first))
      value = static_cast<float>(convert(value));
  });
}

}  // namespace

double SiteScales::phase(double at) const {
  return std::clamp(2 * (at - time.begin) / time.length() - 1, -1.0, 1.0);
}

void SiteScales::to_model(Recording& recording) const {
  convert_frames(*this, recording, [&](const std::vector<float>& levels, float* values) {
    for (std::size_t s = 0; s < levels.size(); ++s)
      values[s] = (values[s] - levels[s]) / heights[s];
  });
}

void SiteScales::from_model(Recording& recording) const {
  std::vector<std::size_t> with_signal;
  std::vector<Point> points;
  for (std::size_t s = 0; s < sites.size(); ++s) {
    if (std::isnan(heights[s])) continue;
    with_signal.push_back(s);
    points.push_back(sites[s]);
  }
  const geometry::NearestPoints search(std::move(points));
  std::vector<std::size_t> sources;
  sources.reserve(recording.sites.size());
  for (const Point& site : recording.sites) sources.push_back(with_signal[search.nearest(site)]);
  convert_frames(*this, recording, [&](const std::vector<float>& levels, float* values) {
    for (std::size_t s = 0; s < sources.size(); ++s)
      values[s] = levels[sources[s]] + heights[sources[s]] * values[s];
  });
}

void Units::place_in_model(Recording& recording) const {
  for (Point& site : recording.sites) site = length * site;
  for (double& t : recording.times) t *= time;
}

void Units::to_model(std::vector<float>& potentials) const {
  if (rest == 0 && peak == 1) return;
  const double scale = 1 / (peak - rest);
  convert_samples(potentials, [&](float value) { return (value - rest) * scale; });
}

void Units::from_model(std::vector<float>& potentials) const {
  convert_samples(potentials, [&](float value) { return rest + (peak - rest) * value; });
}

}  // namespace auricle::pinn
