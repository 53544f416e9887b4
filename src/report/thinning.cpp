#include "report/thinning.hpp"

#include <algorithm>
#include <numeric>

#include "pinn/domain/place.hpp"

namespace auricle::report {
namespace {

constexpr std::size_t kMostMovieValues = 4'000'000;
constexpr std::size_t kMostTraceValues = 1'000'000;
constexpr std::size_t kMostFrames = 240;
/// A line's frames are also the columns of one picture.
constexpr std::size_t kMostFramesOnLine = 1000;
constexpr std::size_t kMostTraceTimes = 2000;
constexpr std::size_t kMostTraces = 2000;

std::size_t stride_for(std::size_t frames, std::size_t most, std::size_t period) {
  std::size_t stride = std::max<std::size_t>((frames + most - 1) / most, 1);
  while (std::gcd(stride, period) > 1) ++stride;
  return stride;
}

}  // namespace

std::size_t movie_stride(const Canvas& canvas, std::size_t frames, std::size_t values,
                         std::size_t period) {
  const std::size_t most = canvas.is_line() ? kMostFramesOnLine : kMostFrames;
  return stride_for(frames, std::min(most, kMostMovieValues / values), period);
}

std::size_t trace_stride(std::size_t frames, std::size_t period) {
  return stride_for(frames, kMostTraceTimes, period);
}

std::size_t most_traces(std::size_t values) {
  return std::min(kMostTraces, kMostTraceValues / values);
}

std::vector<int> spread_among(std::span<const geometry::Point> points, std::vector<int> candidates,
                              std::size_t most) {
  if (candidates.size() <= most) return candidates;
  const std::vector<std::uint32_t> order = pinn::spatial_order(picked(points, candidates));
  std::vector<int> chosen(most);
  for (std::size_t i = 0; i < most; ++i) {
    chosen[i] = candidates[order[(2 * i + 1) * order.size() / (2 * most)]];
  }
  return chosen;
}

}  // namespace auricle::report
