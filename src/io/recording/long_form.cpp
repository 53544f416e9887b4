#include "io/recording/long_form.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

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

std::vector<double> distinct_values(std::vector<double> values) {
  values.erase(std::unique(values.begin(), values.end()), values.end());  // Runs are common.
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
  return values;
}

std::size_t rank_in(const std::vector<double>& sorted, double value) {
  return std::ranges::lower_bound(sorted, value) - sorted.begin();
}

/// Leaves each site once in the coordinates, in the order of first mention, and its number in
/// `rows`.
void number_sites(Layout& layout) {
  std::unordered_map<geometry::Point, std::uint32_t, SiteHash> numbers;
  std::vector<std::vector<double>> distinct(layout.coordinates.size());
  for (std::size_t row = 0; row < layout.times.size(); ++row) {
    geometry::Point site;
    for (std::size_t axis = 0; axis < distinct.size(); ++axis)
      site[axis] = layout.coordinates[axis][row];
    const auto [entry, is_new] = numbers.try_emplace(site, numbers.size());
    for (std::size_t axis = 0; is_new && axis < distinct.size(); ++axis)
      distinct[axis].push_back(site[axis]);
    layout.rows.push_back(entry->second);
  }
  layout.coordinates = std::move(distinct);
  layout.lengths['s'] = numbers.size();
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
  const std::vector<double> time_of_row =
      std::exchange(layout.times, distinct_values(layout.times));
  layout.lengths['t'] = layout.times.size();
  layout.axes = usual_order(layout.lengths);
  const std::size_t samples = value_count(layout.shape());
  if (samples > std::clamp(kMostSamplesPerRow * layout.rows.size(), kSamplesAlwaysAllowed,
                           kMostArrayValues)) {
    throw InputError(path.string(), layout.description() + ", so nearly all samples are missing",
                     "round the times and coordinates, so that rows share them");
  }
  const std::size_t sites = layout.site_count();
  std::vector<bool> seen(samples);
  for (std::size_t row = 0; row < layout.rows.size(); ++row) {
    std::uint32_t& sample = layout.rows[row];
    sample += sites * rank_in(layout.times, time_of_row[row]);
    if (seen[sample]) {
      throw InputError(path.string(),
                       fmt::format("sample {} repeats an earlier one's site at t = {}", row + 1,
                                   time_of_row[row]),
                       "give each site once at each time, with all its coordinates");
    }
    seen[sample] = true;
  }
}

}  // namespace auricle::io
