#pragma once

#include <functional>
#include <span>
#include <vector>

#include "pinn/recording.hpp"

// What a recording's values say before any model is fitted. `milliseconds` is always the length of
// its unit of time.
namespace auricle::pinn {

/// One site's potential, without its missing samples and with less noise.
struct Trace {
  std::vector<double> times;
  std::vector<double> values;
};

/// Calls `take(i, trace)` in parallel with the trace of each `sites[i]`, which it may change. Where
/// frames are dense, single outliers are dropped and each 5 ms are averaged.
void for_each_trace(const Recording& recording, std::span<const std::size_t> sites,
                    double milliseconds, const std::function<void(std::size_t, Trace&)>& take);

/// The least and the greatest value, or NaN if there is none.
[[nodiscard]] std::pair<float, float> sample_range(std::span<const float> values);

/// For each site, whether any of its samples is not missing.
[[nodiscard]] std::vector<char> sites_with_samples(const Recording& recording);

/// Up to a few hundred of those sites, in order, from all over the recording.
[[nodiscard]] std::vector<std::size_t> some_sites(const Recording& recording);

/// The value that this share of the others lie below. NaN if there are none.
[[nodiscard]] double quantile_of(std::vector<double> values, double share);

}  // namespace auricle::pinn
