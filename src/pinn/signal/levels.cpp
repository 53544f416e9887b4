#include "pinn/signal/levels.hpp"

#include <algorithm>
#include <array>

#include "core/threads.hpp"

namespace auricle::pinn {
namespace {

constexpr double kLeastHeightOverNoise = 4;
constexpr double kLeastShareOfUsualHeight = 0.1;

using Drift = std::array<double, kHighestDriftDegree + 1>;

double drift_at(const Drift& drift, double time) {
  return drift[0] + time * (drift[1] + time * (drift[2] + time * drift[3]));
}

/// Fits a polynomial to the points that it is given, by least squares.
class DriftFit {
 public:
  explicit DriftFit(int degree) : terms_(degree + 1) {}

  void add(double time, double value) {
    double power = 1;
    for (int p = 0; p < 2 * terms_ - 1; ++p, power *= time) {
      powers_[p] += power;
      if (p < terms_) moments_[p] += power * value;
    }
  }

  [[nodiscard]] double count() const { return powers_[0]; }

  /// The normal equations are positive definite, so elimination needs no pivots.
  [[nodiscard]] Drift solve() const {
    std::array<Drift, kHighestDriftDegree + 1> matrix{};
    Drift drift = moments_;
    for (int row = 0; row < terms_; ++row) std::copy_n(&powers_[row], terms_, matrix[row].begin());
    for (int pivot = 0; pivot < terms_; ++pivot) {
      for (int row = 0; row < terms_; ++row) {
        const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
        for (int column = 0; column < terms_; ++column)
          matrix[row][column] -= factor * matrix[pivot][column];
        drift[row] -= factor * drift[pivot];
      }
    }
    for (int row = 0; row < terms_; ++row) drift[row] /= matrix[row][row];
    return drift;
  }

 private:
  int terms_;
  std::array<double, 2 * kHighestDriftDegree + 1> powers_{};
  Drift moments_{};
};

/// The polynomial through the trace's lowest part: it is fitted, again and again, to the points
/// that lie below it or within `margin` above. The first rounds have no margin, so that a level
/// which the trace seldom reaches is found too.
Drift lower_envelope(const Trace& trace, int degree, double margin) {
  constexpr int kRoundsWithoutMargin = 4;
  constexpr int kMostRounds = 24;
  Drift drift{};
  double kept = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const double allowed = round == 0 ? INFINITY : (round <= kRoundsWithoutMargin ? 0 : margin);
    DriftFit fit(degree);
    for (std::size_t i = 0; i < trace.values.size(); ++i) {
      if (trace.values[i] - drift_at(drift, trace.times[i]) <= allowed)
        fit.add(trace.times[i], trace.values[i]);
    }
    if (fit.count() > 2 * degree) drift = fit.solve();
    if (round > kRoundsWithoutMargin + 1 && std::abs(fit.count() - kept) <= kept / 100) break;
    kept = fit.count();
  }
  return drift;
}

/// The standard deviation of white noise, from the second differences that the signal moves least.
double noise_of(const std::vector<double>& values) {
  constexpr double kLowerQuartileForUnitNoise = 0.78;
  std::vector<double> bends;
  for (std::size_t i = 2; i < values.size(); ++i)
    bends.push_back(std::abs(values[i] - 2 * values[i - 1] + values[i - 2]));
  return bends.empty() ? 0 : quantile_of(std::move(bends), 0.25) / kLowerQuartileForUnitNoise;
}

void set_levels(Trace trace, const LevelOptions& options, std::size_t site, SiteScales& scales) {
  if (std::ssize(trace.values) < 2 * options.drift_degree + 2) return;
  const double sign = options.inverted ? -1 : 1;
  for (double& time : trace.times) time = scales.phase(time);
  for (double& value : trace.values) value *= sign;
  const double noise = noise_of(trace.values);
  const auto [low, high] = std::ranges::minmax(trace.values);
  const double margin = std::max(1.5 * noise, (high - low) / 200);
  const Drift rest = lower_envelope(trace, options.drift_degree, margin);
  for (std::size_t i = 0; i < trace.values.size(); ++i)
    trace.values[i] = drift_at(rest, trace.times[i]) - trace.values[i];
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
  constexpr std::size_t kSitesInTask = 64;
  parallel_for((sites.size() + kSitesInTask - 1) / kSitesInTask, [&](std::size_t task) {
    const std::size_t first = task * kSitesInTask;
    std::vector<Trace> traces = smoothed_traces(
        recording, sites.subspan(first, std::min(kSitesInTask, sites.size() - first)),
        options.milliseconds);
    for (std::size_t i = 0; i < traces.size(); ++i)
      set_levels(std::move(traces[i]), options, first + i, scales);
  });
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
