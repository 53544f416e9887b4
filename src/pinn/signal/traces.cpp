#include "pinn/signal/traces.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

namespace auricle::pinn {
namespace {

/// Short beside any action potential, even a mouse's.
constexpr double kSmoothingMilliseconds = 5;
constexpr std::size_t kFewestTracePoints = 32;

/// The median of a sample and the site's nearest one on either side. NaN without all three.
float median_of_three(const Recording& recording, std::size_t frame, std::size_t site) {
  const auto next = [&](int step) {
    float found = kMissing;
    for (std::size_t f = frame + step; f < recording.times.size() && std::isnan(found); f += step) {
      found = recording.values[recording.index(f, site)];
    }
    return found;
  };
  const float value = recording.values[recording.index(frame, site)];
  if (std::isnan(value)) return value;
  const float before = next(-1);
  const float after = next(1);
  if (std::isnan(before + after)) return kMissing;
  return std::clamp(value, std::min(before, after), std::max(before, after));
}

}  // namespace

std::vector<Trace> smoothed_traces(const Recording& recording, std::span<const std::size_t> sites,
                                   double milliseconds) {
  const std::size_t frames = recording.times.size();
  const double interval = milliseconds * recording.time().length() / static_cast<double>(frames);
  const double most = std::max<std::size_t>(frames / kFewestTracePoints, 1);
  const auto block = static_cast<std::size_t>(
      std::clamp(std::round(kSmoothingMilliseconds / interval), 1.0, most));
  std::vector<Trace> traces(sites.size());
  for (std::size_t first = 0; first + block <= frames; first += block) {
    const double time = std::midpoint(recording.times[first], recording.times[first + block - 1]);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      double sum = 0;
      int count = 0;
      for (std::size_t frame = first, s = sites[i]; frame < first + block; ++frame) {
        const float value = block == 1 ? recording.values[recording.index(frame, s)]
                                       : median_of_three(recording, frame, s);
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
      }
      if (count == 0) continue;
      traces[i].times.push_back(time);
      traces[i].values.push_back(sum / count);
    }
  }
  return traces;
}

std::pair<float, float> sample_range(std::span<const float> values) {
  // In lanes, since the compiler may not reorder one running minimum.
  constexpr std::size_t kLanes = 32;
  std::array<float, kLanes> lows{};
  std::array<float, kLanes> highs{};
  lows.fill(INFINITY);
  highs.fill(-INFINITY);
  for (std::size_t first = 0; first < values.size(); first += kLanes) {
    for (std::size_t i = 0, count = std::min(kLanes, values.size() - first); i < count; ++i) {
      lows[i] = std::min(lows[i], values[first + i]);
      highs[i] = std::max(highs[i], values[first + i]);
    }
  }
  const std::pair range{std::ranges::min(lows), std::ranges::max(highs)};
  return range.first <= range.second ? range : std::pair{kMissing, kMissing};
}

std::vector<char> sites_with_samples(const Recording& recording) {
  const std::size_t sites = recording.sites.size();
  std::vector<char> sampled(sites);
  for (std::size_t frame = 0; frame < recording.times.size() && std::ranges::count(sampled, 0) > 0;
       ++frame) {
    const float* const values = &recording.values[recording.index(frame, 0)];
    char* const flags = sampled.data();
    for (std::size_t s = 0; s < sites; ++s) flags[s] |= std::isnan(values[s]) ? 0 : 1;
  }
  return sampled;
}

std::vector<std::size_t> some_sites(const Recording& recording) {
  constexpr std::size_t kEnough = 512;
  const std::vector<char> sampled = sites_with_samples(recording);
  std::vector<std::size_t> all;
  for (std::size_t s = 0; s < sampled.size(); ++s) {
    if (sampled[s] != 0) all.push_back(s);
  }
  if (all.size() <= kEnough) return all;
  std::vector<std::size_t> some(kEnough);
  // Even steps could all fall in one column of an image.
  for (std::size_t i = 0; i < kEnough; ++i) {
    some[i] = all[static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1) * all.size())];
  }
  return some;
}

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return NAN;
  const auto at = values.begin() + std::lround(share * (values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace auricle::pinn
