#include <algorithm>

#include "core/ep_units.hpp"
#include "geometry/nearest.hpp"
#include "io/recording/recording.hpp"
#include "io/recording/roles.hpp"

// Arrays with one value for each site of a recording: masks and initial states.
namespace auricle::io {
namespace {

/// The place of each value of the vector `name`, in the recording's unit, if the file gives that.
std::vector<geometry::Point> own_points(const ArrayFile& file, const std::string& name,
                                        const Layout& layout) {
  ArrayRoles roles(file, {"V=" + name});
  const Shape shape = without_ones(file.shape(roles.find("V")));
  if (shape.size() != 1) return {};
  std::vector<geometry::Point> points;
  for (std::size_t axis = 0; axis < layout.coordinates.size(); ++axis) {
    const std::string along = roles.find(std::string(1, "xyz"[axis]));
    if (along.empty() || without_ones(file.shape(along)) != shape) return {};
    const std::string unit = file.unit(along);
    const double ratio =
        unit.empty() || unit == layout.length_unit
            ? 1
            : millimetres_per(unit, file.where(along)) /
                  millimetres_per(layout.length_unit.empty() ? "mm" : layout.length_unit,
                                  "--length-unit");
    const std::vector<double> values = read_axis(file, along);
    points.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) points[i][axis] = ratio * values[i];
  }
  return points;
}

std::vector<float> values_at_sites(const std::vector<geometry::Point>& points,
                                   const std::vector<float>& values,
                                   const std::vector<geometry::Point>& sites,
                                   const std::string& where) {
  if (points == sites) return values;
  const geometry::NearestPoints search(points);
  std::vector<float> found(sites.size(), pinn::kMissing);
  std::vector<bool> used(points.size());
  std::size_t near = 0;
  for (std::size_t s = 0; s < sites.size(); ++s) {
    const int point = search.nearest(sites[s]);
    const double spacing = norm(points[search.around(points[point], 5).back()] - points[point]);
    if (norm(points[point] - sites[s]) > spacing) continue;
    found[s] = values[point];
    used[point] = true;
    ++near;
  }
  // In too small a unit the points lie far apart, and a few of them would serve all sites.
  const std::size_t expected = std::min(points.size(), sites.size());
  if (2 * near < sites.size() ||
      10 * static_cast<std::size_t>(std::ranges::count(used, true)) < expected) {
    throw InputError(where, "its coordinates do not cover the recording's sites",
                     "give them in the recording's unit of length");
  }
  return found;
}

}  // namespace

std::vector<float> read_own_mask(const ArrayFile& file, const Layout& layout) {
  if (layout.mask.empty()) return {};
  if (layout.rows.empty() || value_count(file.shape(layout.mask)) != layout.rows.size())
    return read_site_values(file, layout.mask, layout);
  const std::vector<float> by_row = file.read<float>(layout.mask);
  std::vector<float> mask(layout.site_count());
  for (std::size_t row = 0; row < by_row.size(); ++row)
    mask[layout.rows[row] % mask.size()] = by_row[row];
  return mask;
}

std::vector<float> read_site_values(const ArrayFile& file, const std::string& name,
                                    const Layout& layout, const std::string& axes) {
  const std::string where = file.where(name);
  if (const auto points = own_points(file, name, layout); !points.empty()) {
    return values_at_sites(points, read_finite_or_missing(file, name), layout.sites(), where);
  }
  const Shape& shape = file.shape(name);
  AxisLengths lengths = layout.lengths;
  lengths.erase('t');
  std::string order = axis_letters(axes.empty() ? file.axes(name) : axes, where);
  std::erase(order, 't');
  if (order.empty()) {
    order = layout.axes;
    std::erase(order, 't');
    if (without_ones(lengths_along(order, lengths)) != without_ones(shape)) order.clear();
  }
  order = axis_order(shape, lengths, order, where);
  return read_finite_or_missing(file, name, usual_steps(shape, order, lengths));
}

}  // namespace auricle::io
