#include "pinn/signal/strokes.hpp"

namespace auricle::pinn {
namespace {

constexpr double kRestingBelow = 0.25;
constexpr double kExcitedAbove = 0.7;
/// Between those levels, no repolarisation is much faster and no upstroke much slower.
constexpr double kStrokeMilliseconds = 15;

/// When the trace passes `level` between the points `i` and `i + 1`.
double crossing_time(const Trace& trace, std::size_t i, double level) {
  const double share = (level - trace.values[i]) / (trace.values[i + 1] - trace.values[i]);
  return std::lerp(trace.times[i], trace.times[i + 1], share);
}

void add_strokes(const Trace& trace, double milliseconds, Strokes& strokes) {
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
}

}  // namespace

bool Strokes::look_inverted() const {
  const double fall = quantile_of(falls, 0.5);
  if (4 * rises.size() < falls.size()) return fall < kStrokeMilliseconds;
  const double rise = quantile_of(rises, 0.5);
  return rise > 2 * fall && rise > kStrokeMilliseconds;
}

Strokes find_strokes(const Recording& recording, double milliseconds) {
  Strokes strokes;
  std::vector<double> counts;
  for (const Trace& trace : smoothed_traces(recording, some_sites(recording), milliseconds)) {
    const std::size_t rises = strokes.rises.size();
    const std::size_t falls = strokes.falls.size();
    add_strokes(trace, milliseconds, strokes);
    if (strokes.rises.size() > rises || strokes.falls.size() > falls)
      counts.push_back(strokes.rises.size() - rises);
  }
  if (!counts.empty()) strokes.rises_per_site = quantile_of(counts, 0.5);
  return strokes;
}

}  // namespace auricle::pinn
