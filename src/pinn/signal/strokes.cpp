#include "pinn/signal/strokes.hpp"

#include <algorithm>

namespace auricle::pinn {
namespace {

constexpr double kRestingBelow = 0.25;
constexpr double kExcitedAbove = 0.7;
/// Between those levels, no repolarisation is much faster and no upstroke much slower.
constexpr double kStrokeMilliseconds = 15;
/// Under half of the fastest heart's cycle. Sparser frames can show a rhythm running backwards.
constexpr double kLongestGapMilliseconds = 45;

/// When the trace passes `level` between the points `i` and `i + 1`.
double crossing_time(const Trace& trace, std::size_t i, double level) {
  const double share = (level - trace.values[i]) / (trace.values[i + 1] - trace.values[i]);
  return std::lerp(trace.times[i], trace.times[i + 1], share);
}

/// The cube of a step is 1 for a whole stroke, and little for its parts; those of noise cancel. A
/// last fall that no rise makes up for is not counted.
double abrupt_rises_in(const Trace& trace) {
  const auto at = [&](std::size_t i) { return std::clamp(trace.values[i], 0.0, 1.0); };
  double sum = std::max(at(0) - at(trace.values.size() - 1), 0.0);
  for (std::size_t i = 1; i < trace.values.size(); ++i) {
    const double step = at(i) - at(i - 1);
    sum += step * step * step;
  }
  return sum;
}

/// At three quarters of the sites, and at five standard deviations more than chance would give.
bool fall_abruptly(const std::vector<double>& abrupt_rises) {
  const double sites = abrupt_rises.size();
  const double falling = std::ranges::count_if(abrupt_rises, [](double n) { return n < -0.1; });
  return falling > std::max(0.75 * sites, (sites + 5 * std::sqrt(sites)) / 2);
}

Strokes strokes_of(const Trace& trace, double milliseconds) {
  Strokes strokes;
  int side = 0;
  for (std::size_t i = 0, last = 0; i < trace.values.size(); ++i) {
    const int now =
        trace.values[i] < kRestingBelow ? -1 : (trace.values[i] > kExcitedAbove ? 1 : 0);
    if (now == 0) continue;
    if (now == -side) {
      const double begin = crossing_time(trace, last, now > 0 ? kRestingBelow : kExcitedAbove);
      const double end = crossing_time(trace, i - 1, now > 0 ? kExcitedAbove : kRestingBelow);
      (now > 0 ? strokes.rises : strokes.falls).push_back(milliseconds * (end - begin));
    }
    side = now;
    last = i;
  }
  if (strokes.rises.empty() && strokes.falls.empty()) return strokes;
  const double gap = (trace.times.back() - trace.times.front()) / (trace.times.size() - 1);
  if (milliseconds * gap <= kLongestGapMilliseconds)
    strokes.abrupt_rises = {abrupt_rises_in(trace)};
  return strokes;
}

}  // namespace

bool Strokes::look_inverted() const {
  if (fall_abruptly(abrupt_rises)) return true;
  const double fall = quantile_of(falls, 0.5);
  if (4 * rises.size() < falls.size()) return fall < kStrokeMilliseconds;
  const double rise = quantile_of(rises, 0.5);
  return rise > 2 * fall && rise > kStrokeMilliseconds;
}

Strokes find_strokes(const Recording& recording, double milliseconds) {
  const std::vector<std::size_t> sites = some_sites(recording);
  std::vector<Strokes> by_site(sites.size());
  for_each_trace(recording, sites, milliseconds, [&](std::size_t i, const Trace& trace) {
    by_site[i] = strokes_of(trace, milliseconds);
  });
  Strokes strokes;
  std::vector<double> counts;
  for (const Strokes& site : by_site) {
    std::ranges::copy(site.rises, std::back_inserter(strokes.rises));
    std::ranges::copy(site.falls, std::back_inserter(strokes.falls));
    std::ranges::copy(site.abrupt_rises, std::back_inserter(strokes.abrupt_rises));
    if (!site.rises.empty() || !site.falls.empty()) counts.push_back(site.rises.size());
  }
  if (!counts.empty()) strokes.rises_per_site = quantile_of(counts, 0.5);
  return strokes;
}

}  // namespace auricle::pinn
