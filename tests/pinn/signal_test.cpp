#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "core/simd.hpp"
#include "pinn/signal/levels.hpp"

namespace auricle::pinn {
namespace {

/// Whole numbers, a millisecond apart.
Recording noise_with_gaps(std::size_t sites, std::size_t frames, double missing, Random random) {
  Recording recording{1, std::vector<Point>(sites), std::vector<double>(frames)};
  std::iota(recording.times.begin(), recording.times.end(), 0);
  for (std::size_t i = 0; i < sites * frames; ++i)
    recording.values.push_back(random.uniform() < missing ? kMissing : random.index(100));
  return recording;
}

/// Medians of three, averaged over five frames, by the definition.
Trace plainly_smoothed(const Recording& recording, std::size_t site) {
  std::vector<std::size_t> frames;
  const auto at = [&](std::size_t frame) { return recording.values[recording.index(frame, site)]; };
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    if (!std::isnan(at(frame))) frames.push_back(frame);
  }
  std::map<std::size_t, std::vector<double>> blocks;
  for (std::size_t i = 1; i + 1 < frames.size(); ++i) {
    std::array three{at(frames[i - 1]), at(frames[i]), at(frames[i + 1])};
    std::ranges::sort(three);
    blocks[frames[i] / 5].push_back(three[1]);
  }
  blocks.erase(recording.times.size() / 5);
  Trace trace;
  for (const auto& [block, medians] : blocks) {
    trace.times.push_back(5 * block + 2);
    trace.values.push_back(std::reduce(medians.begin(), medians.end()) / medians.size());
  }
  return trace;
}

RC_GTEST_PROP(Traces, AreMeansOfMediansAcrossAnyGaps, (std::uint64_t seed)) {
  Random random(seed);
  const Recording recording =
      noise_with_gaps(40, 160 + random.index(10), 1.1 * random.uniform(), random.stream(0));
  std::vector<std::size_t> sites;
  for (std::size_t s = random.index(40); s < 40; s += 1 + seed % 2) sites.push_back(s);
  for_each_simd_target([&](std::string_view) {
    std::vector<Trace> traces(sites.size());
    for_each_trace(recording, sites, 1, [&](std::size_t i, Trace& trace) { traces[i] = trace; });
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const Trace expected = plainly_smoothed(recording, sites[i]);
      RC_ASSERT(traces[i].times == expected.times);
      RC_ASSERT(traces[i].values == expected.values);
    }
  });
}

TEST(SampleRange, PassesOverMissingSamples) {
  for_each_simd_target([](std::string_view) {
    for (const std::size_t count : {3, 64, 1000, (1 << 21) + 5}) {
      std::vector<float> values(count, kMissing);
      EXPECT_TRUE(std::isnan(sample_range(values).first));
      values[1] = -2;
      values.back() = -1;
      EXPECT_EQ(sample_range(values), std::pair(-2.0F, -1.0F));
    }
  });
}

TEST(Levels, FollowACubicDriftUnderPulses) {
  Recording recording = noise_with_gaps(1, 203, 0, Random(0));
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    const double p = frame / 101.0 - 1;
    recording.values[frame] = 50 + p * (2 + p * (-3 + p)) + (frame % 20 >= 12 ? 40 : 0);
  }
  for_each_simd_target([&](std::string_view) {
    const SiteScales scales = find_levels(recording, std::array<std::size_t, 1>{},
                                          {.milliseconds = 10, .drift_degree = 3});
    EXPECT_NEAR(scales.heights[0], 40, 1e-4);
    for (int power = 0; const double term : {50, 2, -3, 1})
      EXPECT_NEAR(scales.rests[power++], term, 1e-4);
  });
}

}  // namespace
}  // namespace auricle::pinn
