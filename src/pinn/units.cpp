#include "pinn/units.hpp"

#include <algorithm>

#include "geometry/nearest.hpp"

namespace auricle::pinn {
namespace {

std::vector<float> resting_levels(const SiteScales& scales, double time) {
  const auto phase = static_cast<float>(scales.phase(time));
  std::vector<float> levels(scales.sites.size());
  for (std::size_t power = scales.rests.size() / levels.size(); power-- > 0;) {
    const float* const terms = &scales.rests[power * levels.size()];
    for (std::size_t s = 0; s < levels.size(); ++s) levels[s] = levels[s] * phase + terms[s];
  }
  return levels;
}

}  // namespace

double SiteScales::phase(double at) const {
  return std::clamp(2 * (at - time.begin) / time.length() - 1, -1.0, 1.0);
}

void SiteScales::to_model(Recording& recording) const {
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    const std::vector<float> levels = resting_levels(*this, recording.times[frame]);
    float* const values = &recording.values[recording.index(frame, 0)];
    for (std::size_t s = 0; s < levels.size(); ++s)
      values[s] = (values[s] - levels[s]) / heights[s];
  }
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
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    const std::vector<float> levels = resting_levels(*this, recording.times[frame]);
    float* const values = &recording.values[recording.index(frame, 0)];
    for (std::size_t s = 0; s < sources.size(); ++s)
      values[s] = levels[sources[s]] + heights[sources[s]] * values[s];
  }
}

void Units::place_in_model(Recording& recording) const {
  for (Point& site : recording.sites) site = length * site;
  for (double& t : recording.times) t *= time;
}

void Units::to_model(std::vector<float>& potentials) const {
  if (rest == 0 && peak == 1) return;
  for (float& value : potentials) value = static_cast<float>((value - rest) / (peak - rest));
}

void Units::from_model(std::vector<float>& potentials) const {
  for (float& value : potentials) value = static_cast<float>(rest + (peak - rest) * value);
}

}  // namespace auricle::pinn
