#include "pinn/signal/levels.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "pinn/signal/sweeps.hpp"

namespace auricle::pinn {
namespace {

constexpr double kLeastHeightOverNoise = 4;
constexpr double kLeastShareOfUsualHeight = 0.1;

static_assert(Cubic().size() == kHighestDriftDegree + 1);

/// The least-squares polynomial, from its normal equations.
Cubic fit_polynomial(const PowerSums<double>& sums, int degree) {
  if (degree == 0) return {sums.of_values[0] / sums.of_time[0]};
  Eigen::Matrix4d normal = Eigen::Matrix4d::Identity();
  Cubic cubic{};
  for (int row = 0; row <= degree; ++row) {
    cubic[row] = sums.of_values[row];
    for (int column = 0; column <= degree; ++column)
      normal(row, column) = sums.of_time[row + column];
  }
  Eigen::Map<Eigen::Vector4d> terms(cubic.data());
  normal.ldlt().solveInPlace(terms);
  return cubic;
}

/// The polynomial through the trace's lowest part: it is fitted, again and again, to the points
/// that lie below it or within `margin` above. The first rounds have no margin, so that a level
/// which the trace seldom reaches is found too.
Cubic lower_envelope(const Trace& trace, int degree, double margin) {
  constexpr int kRoundsWithoutMargin = 4;
  constexpr int kMostRounds = 24;
  Cubic drift{};
  double kept = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const double allowed = round == 0 ? INFINITY : (round <= kRoundsWithoutMargin ? 0 : margin);
    const PowerSums<double> sums = sweep_below(drift, allowed, trace.times, trace.values);
    const double count = sums.of_time[0];
    if (count > 2 * degree) drift = fit_polynomial(sums, degree);
    if (round > kRoundsWithoutMargin + 1 && std::abs(count - kept) <= kept / 100) break;
    kept = count;
  }
  return drift;
}

/// The standard deviation of white noise, from the second differences that the signal moves least.
double noise_of(const std::vector<double>& values) {
  constexpr double kLowerQuartileForUnitNoise = 0.78;
  std::vector<double> bends(std::max<std::size_t>(values.size(), 2) - 2);
  for (std::size_t i = 0; i < bends.size(); ++i)
    bends[i] = std::abs(values[i + 2] - 2 * values[i + 1] + values[i]);
  return bends.empty() ? 0 : quantile_of(std::move(bends), 0.25) / kLowerQuartileForUnitNoise;
}

void set_levels(Trace& trace, const LevelOptions& options, std::size_t site, SiteScales& scales) {
  if (std::ssize(trace.values) < 2 * options.drift_degree + 2) return;
  const double sign = options.inverted ? -1 : 1;
  for (double& time : trace.times) time = scales.phase(time);
  for (double& value : trace.values) value *= sign;
  const double noise = noise_of(trace.values);
  const auto [low, high] = std::ranges::minmax(trace.values);
  const double margin = std::max(1.5 * noise, (high - low) / 200);
  const Cubic rest = lower_envelope(trace, options.drift_degree, margin);
  for (std::size_t i = 0; i < trace.values.size(); ++i)
    trace.values[i] = cubic_at(rest, trace.times[i]) - trace.values[i];
  const double height = -lower_envelope(trace, 0, margin)[0];
  const bool has_signal = high > low && height > kLeastHeightOverNoise * noise;
  if (!has_signal) return;
  scales.heights[site] = static_cast<float>(sign * height);
  for (int power = 0; power <= options.drift_degree; ++power) {
    scales.rests[power * scales.sites.size() + site] = static_cast<float>(sign * rest[power]);
  }
}

void drop_faint_sites(SiteScales& scales, double least_share) {
  std::vector<double> sizes;
  for (const float height : scales.heights) {
    if (!std::isnan(height)) sizes.push_back(std::abs(height));
  }
  const double least = least_share * quantile_of(std::move(sizes), 0.9);
  std::ranges::replace_if(
      scales.heights, [&](float height) { return std::abs(height) < least; }, kMissing);
}

}  // namespace

SiteScales find_levels(const Recording& recording, std::span<const std::size_t> sites,
                       const LevelOptions& options) {
  SiteScales scales{.time = recording.time(),
                    .heights = std::vector(sites.size(), kMissing),
                    .rests = std::vector<float>((options.drift_degree + 1) * sites.size())};
  for (const std::size_t site : sites) scales.sites.push_back(recording.sites[site]);
  for_each_trace(recording, sites, options.milliseconds,
                 [&](std::size_t i, Trace& trace) { set_levels(trace, options, i, scales); });
  drop_faint_sites(scales, kLeastShareOfUsualHeight);
  return scales;
}

CommonLevels find_common_levels(const Recording& recording, const LevelOptions& options) {
  SiteScales scales = find_levels(recording, some_sites(recording), options);
  drop_faint_sites(scales, 0.6);
  std::vector<double> rests;
  std::vector<double> heights;
  for (std::size_t s = 0; s < scales.sites.size(); ++s) {
    if (std::isnan(scales.heights[s])) continue;
    rests.push_back(scales.rests[s]);
    heights.push_back(scales.heights[s]);
  }
  const double height = quantile_of(heights, 0.5);
  return {quantile_of(rests, 0.5), height,
          (quantile_of(rests, 0.75) - quantile_of(rests, 0.25)) / std::abs(height)};
}

}  // namespace auricle::pinn
