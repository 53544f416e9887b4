#include "pinn/signal/traces.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/blocks.hpp"
#include "pinn/signal/sweeps.hpp"

namespace auricle::pinn {
namespace {

/// Short beside any action potential, even a mouse's.
constexpr double kSmoothingMilliseconds = 5;
constexpr std::size_t kFewestTracePoints = 32;

/// How many frames make one point of a trace.
std::size_t frames_in_point(const Recording& recording, double milliseconds) {
  const std::size_t frames = recording.times.size();
  const double interval = milliseconds * recording.time().length() / static_cast<double>(frames);
  const double most = std::max<std::size_t>(frames / kFewestTracePoints, 1);
  return static_cast<std::size_t>(
      std::clamp(std::round(kSmoothingMilliseconds / interval), 1.0, most));
}

/// Smooths several sites together, since a frame's samples lie side by side and a site's do not.
class Smoother {
 public:
  Smoother(const Recording& recording, std::span<const std::size_t> sites)
      : recording_(recording),
        sites_(sites),
        adjacent_(std::ranges::adjacent_find(
                      sites, [](std::size_t a, std::size_t b) { return b != a + 1; }) ==
                  sites.end()),
        frame_(sites.size() + -sites.size() % MedianSums::kGroup, kMissing) {
    medians_.before.assign(frame_.size(), NAN);
  }

  /// Each site's mean over the next frames, from `first` up to `last`. NaN where it has none.
  std::span<const double> means(std::size_t first, std::size_t last) {
    std::vector<double>& sums = medians_.sums;
    if (last == first + 1) {
      load(first);
      sums.assign(frame_.begin(), frame_.end());
      return sums;
    }
    medians_.waiting.assign(frame_.size(), NAN);
    sums.assign(frame_.size(), 0);
    medians_.counts.assign(frame_.size(), 0);
    for (std::size_t frame = first; frame < last; ++frame) {
      load(frame);
      sweep_medians(frame_, medians_);
    }
    for (std::size_t i = 0; i < sites_.size(); ++i)
      frame_[i] = std::isnan(medians_.waiting[i]) ? kMissing : next_sample(last, sites_[i]);
    sweep_medians(frame_, medians_);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= medians_.counts[i];
    return sums;
  }

 private:
  void load(std::size_t frame) {
    const float* const values = &recording_.values[recording_.index(frame, 0)];
    if (adjacent_) {
      std::copy_n(values + sites_.front(), sites_.size(), frame_.begin());
    } else {
      std::ranges::transform(sites_, frame_.begin(), [&](std::size_t s) { return values[s]; });
    }
  }

  [[nodiscard]] float next_sample(std::size_t frame, std::size_t site) const {
    float found = kMissing;
    for (; frame < recording_.times.size() && std::isnan(found); ++frame)
      found = recording_.values[recording_.index(frame, site)];
    return found;
  }

  const Recording& recording_;
  std::span<const std::size_t> sites_;
  bool adjacent_;
  std::vector<float> frame_;
  MedianSums medians_;
};

/// Enough for long runs of memory, but few enough for the cache and for each thread to have some.
std::size_t sites_in_task(std::size_t sites, std::size_t points) {
  constexpr std::size_t kMostSites = 512;
  constexpr std::size_t kMostPoints = 1 << 19;
  const std::size_t threads = thread_count();
  return std::clamp<std::size_t>(std::min((sites + threads - 1) / threads, kMostPoints / points), 1,
                                 kMostSites);
}

}  // namespace

void for_each_trace(const Recording& recording, std::span<const std::size_t> sites,
                    double milliseconds, const std::function<void(std::size_t, Trace&)>& take) {
  const std::size_t block = frames_in_point(recording, milliseconds);
  std::vector<double> times(recording.times.size() / block);
  for (std::size_t p = 0; p < times.size(); ++p)
    times[p] = std::midpoint(recording.times[p * block], recording.times[(p + 1) * block - 1]);
  const auto smooth = [&](std::size_t first, std::size_t last) {
    const std::size_t count = last - first;
    Smoother smoother(recording, sites.subspan(first, count));
    std::vector<double> means(count * times.size());  // [site][point]
    for (std::size_t p = 0; p < times.size(); ++p) {
      const std::span<const double> point = smoother.means(p * block, (p + 1) * block);
      for (std::size_t i = 0; i < count; ++i) means[i * times.size() + p] = point[i];
    }
    Trace trace;
    for (std::size_t i = 0; i < count; ++i) {
      trace.times.clear();
      trace.values.clear();
      for (std::size_t p = 0; p < times.size(); ++p) {
        const double mean = means[i * times.size() + p];
        if (std::isnan(mean)) continue;
        trace.times.push_back(times[p]);
        trace.values.push_back(mean);
      }
      take(first + i, trace);
    }
  };
  parallel_blocks(sites.size(), sites_in_task(sites.size(), times.size()), smooth);
}

std::pair<float, float> sample_range(std::span<const float> values) {
  constexpr std::size_t kBlock = 1 << 20;
  if (values.size() <= kBlock) {
    const auto range = sweep_range(values);
    return range.first <= range.second ? range : std::pair{kMissing, kMissing};
  }
  std::vector<float> ends(2 * (values.size() / kBlock + 1), kMissing);
  parallel_blocks(values.size(), kBlock, [&](std::size_t first, std::size_t last) {
    const std::size_t at = 2 * (first / kBlock);
    std::tie(ends[at], ends[at + 1]) = sample_range(values.subspan(first, last - first));
  });
  return sample_range(ends);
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
  std::ranges::sort(some);
  return some;
}

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return NAN;
  const auto at = values.begin() + std::lround(share * (values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace auricle::pinn
