#pragma once

#include <span>
#include <vector>

#include "report/canvas.hpp"

// How much of a run its page keeps. The limits add up to less than 10 MB.
namespace auricle::report {

/// Every how many of `frames` go into movies that have `values` in all at each frame. The answer
/// shares no factor with `period`, so frames that differ with that period all get their turn.
[[nodiscard]] std::size_t movie_stride(const Canvas& canvas, std::size_t frames, std::size_t values,
                                       std::size_t period = 1);
[[nodiscard]] std::size_t trace_stride(std::size_t frames, std::size_t period = 1);

/// How many places can have traces, if each has `values` in all.
[[nodiscard]] std::size_t most_traces(std::size_t values);

/// At most `most` of the `candidates`, which index `points`, spread evenly among them.
[[nodiscard]] std::vector<int> spread_among(std::span<const geometry::Point> points,
                                            std::vector<int> candidates, std::size_t most);

/// `values` at `indices`.
template <class Values>
[[nodiscard]] auto picked(const Values& values, std::span<const int> indices) {
  std::vector<std::ranges::range_value_t<Values>> some;
  some.reserve(indices.size());
  for (const int index : indices) some.push_back(values[index]);
  return some;
}

}  // namespace auricle::report
