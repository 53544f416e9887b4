#include "io/recording/layout.hpp"

#include <algorithm>

namespace auricle::io {

void require_within_limits(const Layout& layout, const Path& path) {
  if (value_count(layout.shape()) > kMostArrayValues || layout.site_count() > kMostRecordedSites ||
      layout.lengths.at('t') > kMostRecordedFrames) {
    throw InputError(path.string(),
                     fmt::format("{}, which passes the limit of {} samples, {} sites or {} frames",
                                 layout.description(), kMostArrayValues, kMostRecordedSites,
                                 kMostRecordedFrames));
  }
}

void Layout::measure_axes() {
  const bool scattered = axes.find('s') != std::string::npos;
  lengths = {{'t', times.size()}};
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis)
    lengths[scattered ? 's' : "xyz"[axis]] = coordinates[axis].size();
}

std::vector<geometry::Point> Layout::sites() const {
  std::vector<geometry::Point> sites(site_count());
  std::size_t stride = 1;
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    const std::vector<double>& along = coordinates[axis];
    for (std::size_t s = 0; s < sites.size(); ++s)
      sites[s][axis] = along[s / stride % along.size()];
    if (is_grid()) stride *= along.size();
  }
  return sites;
}

std::string Layout::description() const {
  return fmt::format("{} is {} = {}{}", potential.empty() ? "V" : potential, axes_text(axes),
                     fmt::join(shape(), " x "),
                     rows.empty() ? "" : fmt::format(" in {} rows", rows.size()));
}

bool is_evenly_spaced(const std::vector<double>& x) {
  const double spacing = (x.back() - x.front()) / std::max<double>(x.size() - 1, 1);
  return std::ranges::adjacent_find(x, [&](double a, double b) {
           return std::abs(b - a - spacing) > 0.01 * std::abs(spacing);
         }) == x.end();
}

}  // namespace auricle::io
