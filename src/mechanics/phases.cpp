#include "mechanics/phases.hpp"

#include <algorithm>
#include <cmath>

namespace auricle::mechanics {
namespace {

using Series = std::vector<double>;

/// The product of two steps' deformations from rest.
double overlap(const Reading& a, const Reading& b) {
  double sum = 0;
  for (int i = 0; i < kComponentCount; ++i)
    sum += (a.loading.amount[i] - kAtRest[i]) * (b.loading.amount[i] - kAtRest[i]);
  return sum;
}

double stress_size(const Reading& reading) {
  double sum = 0;
  for (const double value : reading.stress) sum += std::isnan(value) ? 0 : std::abs(value);
  return sum;
}

/// A way out from rest and back, by the indices of its steps.
struct Swing {
  std::size_t start;
  std::size_t peak;
  std::size_t end;
};

/// Turns by less than `noise` do not count.
std::vector<Swing> find_swings(const Series& reach, double noise) {
  std::vector<Swing> swings;
  for (std::size_t start = 0, i = 0;; start = swings.back().end) {
    std::size_t peak = i;
    for (; i < reach.size() && reach[i] >= reach[peak] - noise; ++i)
      peak = reach[i] >= reach[peak] ? i : peak;
    if (i == reach.size()) return swings;
    std::size_t end = i;
    for (; i < reach.size() && reach[i] <= reach[end] + noise; ++i)
      end = reach[i] < reach[end] ? i : end;
    swings.push_back({start, peak, i == reach.size() ? i - 1 : end});
    if (i == reach.size()) return swings;
  }
}

/// The step that makes most of the way from `from` to `to`, if one does.
std::optional<std::size_t> leap_between(const Series& reach, std::size_t from, std::size_t to) {
  for (std::size_t i = from + 1; i <= to; ++i) {
    if ((reach[i] - reach[i - 1]) / (reach[to] - reach[from]) > 0.7) return i;
  }
  return std::nullopt;
}

/// Whether the steps came out from rest little by little, and go back along that line.
bool retraces(std::span<const Reading> readings, const Series& reach, const Swing& swing,
              double noise) {
  const auto [start, peak, end] = swing;
  if (reach[peak] - reach[start] <= noise || leap_between(reach, start, peak)) return false;
  const std::size_t out = (start + peak + 1) / 2;
  return overlap(readings[out], readings[peak + 1]) > 0.8 * reach[out] * reach[peak + 1];
}

void mark_swings(std::span<const Reading> readings, const Series& reach, std::span<Stage> stages) {
  const double noise = 0.1 * std::ranges::max(reach);
  const std::vector<Swing> swings = find_swings(reach, noise);
  // Shuffled steps swing once in three to four.
  if (reach.size() < 5 * swings.size()) return;
  Stage stage;
  std::size_t done = 0;
  const auto mark_until = [&](std::size_t end, Phase phase) {
    for (; done < end; ++done) stages[done] = {phase, stage.curve, stage.cycle};
  };
  for (const Swing& swing : swings) {
    if (const auto leap = leap_between(reach, swing.peak, swing.end)) {
      if (swing.end + 1 == reach.size()) break;
      mark_until(*leap, Phase::kLoading);
      stage = {.curve = stage.curve + 1};
    } else if (retraces(readings, reach, swing, noise)) {
      mark_until(swing.peak + 1, Phase::kLoading);
      mark_until(swing.end + 1, Phase::kUnloading);
      ++stage.cycle;
    }
  }
  mark_until(reach.size(), Phase::kLoading);
}

/// How far the values rise along a straight line through them, or 0 if noise could explain it.
double steady_rise(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (double x = (1 - count) / 2; const double value : values) {
    xx += x * x;
    xy += x++ * (value - mean);
    yy += (value - mean) * (value - mean);
  }
  constexpr double kStandardErrors = 4.5;
  const bool is_steady =
      xy * xy * (count - 2) > kStandardErrors * kStandardErrors * (xx * yy - xy * xy);
  return is_steady ? xy / xx * (count - 1) : 0;
}

/// Marks the long runs in which `held` stays level, away from rest, and that `drifts` accepts.
template <class Drifts>
void mark_holds(const Series& held, const Drifts& drifts, std::span<Stage> stages) {
  const double level = 0.01 * std::ranges::max(held);
  // A ramp stays within `level` for a hundredth of its steps.
  const std::size_t shortest = std::max<std::size_t>(4, held.size() / 25);
  for (std::size_t begin = 0, end = 0; begin < held.size(); begin = end) {
    const auto stays = [&](double within) {
      return end < held.size() && std::abs(held[end] - held[begin]) <= within;
    };
    while (stays(level)) ++end;
    if (end - begin < shortest || held[begin] < 5 * level || !drifts(begin, end)) continue;
    while (stays(2 * level)) ++end;
    for (std::size_t i = begin + 1; i < end; ++i) stages[i].phase = Phase::kHold;
  }
}

}  // namespace

std::vector<Stage> find_stages(std::span<const Reading> readings) {
  std::vector<Stage> stages(readings.size());
  if (readings.empty()) return stages;
  Series reach(readings.size());
  Series stress(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    reach[i] = std::sqrt(overlap(readings[i], readings[i]));
    stress[i] = stress_size(readings[i]);
  }
  mark_swings(readings, reach, stages);

  const auto part = [](const Series& series, std::size_t begin, std::size_t end) {
    return std::span(series).subspan(begin, end - begin);
  };
  const double least_fall = 0.01 * std::ranges::max(stress);
  const auto relaxes = [&](std::size_t begin, std::size_t end) {
    return steady_rise(part(stress, begin, end)) < -least_fall;
  };
  // Creep is far slower than the ramp before it, unlike a plateau in an elastic curve.
  const double least_creep = 0.01 * std::ranges::max(reach);
  const auto creeps = [&](std::size_t begin, std::size_t end) {
    const double creep = steady_rise(part(reach, begin, end));
    const std::size_t ramp = std::min(begin, end - begin);
    return creep > least_creep &&
           2 * creep * static_cast<double>(ramp) <
               (reach[begin] - reach[begin - ramp]) * static_cast<double>(end - begin);
  };
  mark_holds(reach, relaxes, stages);
  mark_holds(stress, creeps, stages);
  return stages;
}

}  // namespace auricle::mechanics
