#include "io/recording/long_form.hpp"

#include <algorithm>
#include <unordered_map>

namespace auricle::io {
namespace {

/// Sites by frames may be this many times the rows, or else this many in all.
constexpr std::size_t kMostSamplesPerRow = 100;
constexpr std::size_t kSamplesAlwaysAllowed = 10'000'000;

struct SiteHash {
  std::size_t operator()(const geometry::Point& site) const {
    const std::hash<double> hash;
    return hash(site[0]) + 3 * hash(site[1]) + 7 * hash(site[2]);
  }
};

/// Some values, as the number that each has among the distinct ones.
template <class Value>
struct Numbered {
  std::vector<Value> distinct;  ///< In the order of first mention.
  std::vector<std::uint32_t> numbers;
};

template <class Value, class Hash = std::hash<Value>>
Numbered<Value> number_values(std::size_t rows, const auto& value_in) {
  std::vector<Value> distinct;
  std::vector<std::uint32_t> numbers(rows);
  std::unordered_map<Value, std::uint32_t, Hash> known;
  for (std::size_t row = 0, number = 0; row < rows; ++row) {
    const Value value = value_in(row);
    const auto is = [&](std::size_t n) { return n < distinct.size() && distinct[n] == value; };
    // Most tables repeat a value, or go through the same ones again, which spares the search.
    if (!is(number)) ++number;
    if (!is(number)) {
      number = known.try_emplace(value, distinct.size()).first->second;
      if (number == distinct.size()) distinct.push_back(value);
    }
    numbers[row] = number;
  }
  return {std::move(distinct), std::move(numbers)};
}

std::vector<double> distinct_values(std::vector<double> values) {
  std::ranges::sort(values);
  return {values.begin(), std::unique(values.begin(), values.end())};
}

std::size_t rank_in(const std::vector<double>& sorted, double value) {
  return std::ranges::lower_bound(sorted, value) - sorted.begin();
}

/// Leaves each site once in the coordinates, and its number in `rows`.
void number_sites(Layout& layout) {
  std::vector<std::vector<double>>& coordinates = layout.coordinates;
  auto sites = number_values<geometry::Point, SiteHash>(layout.times.size(), [&](std::size_t row) {
    const auto along = [&](std::size_t a) {
      return a < coordinates.size() ? coordinates[a][row] : 0;
    };
    return geometry::Point{along(0), along(1), along(2)};
  });
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    coordinates[axis] = std::vector<double>(sites.distinct.size());
    for (std::size_t s = 0; s < sites.distinct.size(); ++s)
      coordinates[axis][s] = sites.distinct[s][axis];
  }
  layout.rows = std::move(sites.numbers);
  layout.lengths['s'] = sites.distinct.size();
}

/// Leaves each time once, in order. Returns the frame of each row.
std::vector<std::uint32_t> number_frames(std::vector<double>& times) {
  auto frames = number_values<double>(times.size(), [&](std::size_t row) { return times[row]; });
  times = distinct_values(frames.distinct);
  std::vector<std::uint32_t> ranks;
  ranks.reserve(times.size());
  for (const double time : frames.distinct) ranks.push_back(rank_in(times, time));
  for (std::uint32_t& frame : frames.numbers) frame = ranks[frame];
  return std::move(frames.numbers);
}

void make_grid_if_full(Layout& layout) {
  std::vector<std::vector<double>> axes;
  Shape shape;
  for (const std::vector<double>& along : layout.coordinates)
    shape.push_back(axes.emplace_back(distinct_values(along)).size());
  if (value_count(shape) != layout.lengths['s'] || (axes.size() == 1 && !is_evenly_spaced(axes[0])))
    return;
  const Shape steps = steps_of(shape);
  std::vector<std::uint32_t> in_grid(layout.lengths['s']);
  layout.lengths.clear();
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    for (std::size_t s = 0; s < in_grid.size(); ++s)
      in_grid[s] += steps[axis] * rank_in(axes[axis], layout.coordinates[axis][s]);
    layout.lengths["xyz"[axis]] = shape[axis];
  }
  for (std::uint32_t& site : layout.rows) site = in_grid[site];
  layout.coordinates = std::move(axes);
}

}  // namespace

void gather_rows(Layout& layout, const Path& path) {
  number_sites(layout);
  make_grid_if_full(layout);
  const std::vector<std::uint32_t> frames = number_frames(layout.times);
  layout.lengths['t'] = layout.times.size();
  layout.axes = usual_order(layout.lengths);
  const std::size_t samples = value_count(layout.shape());
  if (samples > std::clamp(kMostSamplesPerRow * layout.rows.size(), kSamplesAlwaysAllowed,
                           kMostArrayValues)) {
    throw InputError(path.string(), layout.description() + ", so nearly all samples are missing",
                     "round the times and coordinates, so that rows share them");
  }
  require_within_limits(layout, path);
  const std::size_t sites = layout.site_count();
  std::vector<bool> seen(samples);
  for (std::size_t row = 0; row < layout.rows.size(); ++row) {
    std::uint32_t& sample = layout.rows[row];
    sample += sites * frames[row];
    if (seen[sample]) {
      throw InputError(path.string(),
                       fmt::format("sample {} repeats an earlier one's site at t = {}", row + 1,
                                   layout.times[frames[row]]),
                       "give each site once at each time, with all its coordinates");
    }
    seen[sample] = true;
  }
}

}  // namespace auricle::io
