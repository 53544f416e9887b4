#pragma once

#include "pinn/training/samples.hpp"
#include "pinn/training/terms.hpp"

namespace auricle::pinn {

/// Where and when a point of the loss is.
struct Pick {
  enum class Among { kSites, kStartPlaces, kInside, kWalls };

  Among among;
  std::size_t index;  ///< Of a site, a start place or a patch.
  double time;
  float value = kMissing;  ///< The sample, at a site.
};

/// Chooses points within strata. It owns nothing, so a GPU's threads can use a copy.
struct Picker {
  /// Finer strata would follow a front better, but each would be seen too seldom to keep up.
  static constexpr std::size_t kTimeSlices = 64;

  Interval time;
  double start_time;
  std::size_t data_strata;
  PerTerm<std::size_t> fixed_points;
  std::uint64_t seed;
  Samples::View samples;
  const double* times;
  const float* values;
  std::size_t sites;

  /// A uniform draw from the stratum. The caller draws the place within a patch or on a wall, from
  /// `random` as this leaves it.
  [[nodiscard]] AURICLE_INLINE Pick pick(Term term, std::size_t stratum, Random& random) const {
    if (term == kData) {
      return sample((stratum * samples.size + random.index(samples.size)) / data_strata);
    }
    if (term == kStart) return {Pick::Among::kStartPlaces, stratum, start_time};
    // A fixed point is a fresh one whose random numbers never change. The samples follow those.
    if (fixed_points[kEquations] > 0) {
      if (stratum >= fixed_points[term]) return sample(stratum - fixed_points[term]);
      random = Random(~seed).stream(term).stream(stratum);
      stratum = random.index(term == kWall ? kTimeSlices : kPatches * kTimeSlices);
    }
    const std::size_t slice = term == kWall ? stratum : stratum / kPatches;
    return {term == kWall ? Pick::Among::kWalls : Pick::Among::kInside, stratum % kPatches,
            time.begin + (time.end - time.begin) * (slice + random.uniform()) / kTimeSlices};
  }

  [[nodiscard]] AURICLE_INLINE Pick sample(std::size_t index) const {
    const auto [frame, site] = samples[index];
    return {Pick::Among::kSites, site, times[frame], values[frame * sites + site]};
  }
};

}  // namespace auricle::pinn
