#include <algorithm>

#include "core/ep_units.hpp"
#include "io/recording/layout.hpp"
#include "io/recording/long_form.hpp"
#include "io/recording/roles.hpp"
#include "io/recording/spacing.hpp"

// How a recording is arranged, from its file and from what the user says.
namespace auricle::io {
namespace {

std::string stated_unit(const ArrayFile& file, const std::string& name) {
  const std::string unit = file.unit(name);
  return unit == "1" || unit == "-" ? "" : unit;
}

/// The user's word counts for more than the file's.
std::string settle_unit(const std::string& by_user, const std::string& by_file, UnitSize size_of,
                        const std::string& where, Layout& layout) {
  if (by_user.empty()) {
    if (!by_file.empty()) size_of(by_file, where);
    return by_file;
  }
  if (!by_file.empty() && by_file != by_user) {
    layout.remarks.push_back(
        fmt::format("{} is read in {}, though the file says {}", where, by_user, by_file));
  }
  return by_user;
}

void read_coordinates(const ArrayFile& file, ArrayRoles& roles, const ReadingOptions& options,
                      Layout& layout) {
  const bool has_x = !roles.find("x").empty();
  const int dimension = !roles.find("z").empty() ? 3 : (!roles.find("y").empty() ? 2 : 1);
  layout.length_unit = options.length_unit;
  if (dimension == 1 && !has_x) return;
  const std::string x = roles.require("x");
  const std::string unit = stated_unit(file, x);
  layout.length_unit =
      settle_unit(options.length_unit, unit, millimetres_per, file.where(x), layout);
  for (int axis = 0; axis < dimension; ++axis) {
    const std::string name = roles.require(std::string(1, "xyz"[axis]));
    std::vector<double>& values = layout.coordinates.emplace_back(read_axis(file, name));
    const std::string own = stated_unit(file, name);
    if (own == unit || (!options.length_unit.empty() && (own.empty() || unit.empty()))) continue;
    if (own.empty() || unit.empty()) {
      throw InputError(file.path().string(),
                       fmt::format("only one of {} and {} has a unit", x, name),
                       "give that of both with --length-unit");
    }
    const double ratio =
        millimetres_per(own, file.where(name)) / millimetres_per(unit, file.where(x));
    for (double& value : values) value *= ratio;
  }
}

void take_nodes(const ArrayFile& file, const std::vector<geometry::Point>& nodes, Layout& layout) {
  const Shape& shape = file.shape(layout.potential);
  if (std::ranges::count(shape, nodes.size()) == 0) {
    throw InputError(file.where(layout.potential),
                     fmt::format("the array is {}, but there are {} mesh nodes",
                                 fmt::join(shape, " x "), nodes.size()),
                     "give the recording's own mesh with --mesh");
  }
  layout.coordinates.resize(3);
  for (const geometry::Point& node : nodes) {
    for (int axis = 0; axis < 3; ++axis) layout.coordinates[axis].push_back(node[axis]);
  }
}

void require_increasing(const std::vector<double>& times, std::string_view where) {
  const auto stall = std::ranges::adjacent_find(times, std::greater_equal{});
  if (stall == times.end()) return;
  throw InputError(where, fmt::format("value {} is {} after {}, but time must increase",
                                      stall - times.begin() + 2, stall[1], stall[0]));
}

bool have_one_length(const std::vector<std::vector<double>>& coordinates, std::size_t length) {
  return std::ranges::all_of(coordinates, [&](const auto& c) { return c.size() == length; });
}

bool is_long_form(const ArrayFile& file, const Layout& layout) {
  const std::size_t rows = layout.times.size();
  if (rows < 2 || layout.coordinates.empty() || !have_one_length(layout.coordinates, rows))
    return false;
  if (!layout.potential.empty()) return without_ones(file.shape(layout.potential)) == Shape{rows};
  return array_format_of(file.path()) == "table" ||
         std::ranges::adjacent_find(layout.times, std::greater_equal{}) != layout.times.end();
}

bool has_scattered_sites(const ArrayFile& file, const Layout& layout, const std::string& stated) {
  const std::size_t sites = layout.coordinates.front().size();
  if (!have_one_length(layout.coordinates, sites)) return false;
  if (!stated.empty()) return stated.find('s') != std::string::npos;
  if (layout.coordinates.size() == 1) return !is_evenly_spaced(layout.coordinates.front());
  if (layout.potential.empty()) {
    if (sites == 1) return true;
    throw InputError(file.path().string(),
                     "without V, these coordinates may be a grid's axes or scattered sites",
                     "say which, as in --axes x,y,t or --axes site,t");
  }
  const Shape& shape = file.shape(layout.potential);
  return without_ones(shape).size() <= 2 &&
         (layout.times.size() != 1 || value_count(shape) == sites);
}

/// Sets the layout's axes and their lengths.
void arrange_axes(const ArrayFile& file, const std::string& stated, Layout& layout) {
  AxisLengths& lengths = layout.lengths;
  if (!layout.times.empty()) lengths['t'] = layout.times.size();
  const bool scattered = !layout.coordinates.empty() && has_scattered_sites(file, layout, stated);
  for (std::size_t axis = 0; axis < layout.coordinates.size(); ++axis) {
    lengths[scattered ? 's' : "xyz"[axis]] = layout.coordinates[axis].size();
  }
  if (layout.potential.empty()) {
    layout.axes = stated.empty() ? usual_order(lengths) : stated;
    require_order(layout.axes, lengths, file.path().string());
    return;
  }
  const Shape& shape = file.shape(layout.potential);
  const std::string where = file.where(layout.potential);
  if (value_count(shape) == 0) throw InputError(where, "the array is empty");
  complete_lengths(lengths, shape, stated, where);
  layout.axes = axis_order(shape, lengths, stated, where);
  if (stated.empty() && lengths.contains('y') &&
      (layout.coordinates.empty() || lengths['x'] == lengths['y'])) {
    layout.remarks.emplace_back(
        "lengths do not tell x from y, so x is taken to come first; if not, give --axes");
  }
}

}  // namespace

std::vector<double> read_axis(const ArrayFile& file, const std::string& name) {
  const Shape& shape = file.shape(name);
  if (value_count(shape) == 0 || without_ones(shape).size() > 1) {
    throw InputError(file.where(name),
                     fmt::format("the array is {}, but must be a vector", fmt::join(shape, " x ")));
  }
  if (value_count(shape) > kMostSampleRows) {
    throw InputError(file.where(name), fmt::format("{} values pass the limit of {}",
                                                   value_count(shape), kMostSampleRows));
  }
  std::vector<double> values = file.read<double>(name);
  const auto bad = std::ranges::find_if(values, [](double x) { return !std::isfinite(x); });
  if (bad != values.end()) {
    throw InputError(file.where(name), fmt::format("value {} is {}, but must be finite",
                                                   bad - values.begin() + 1, *bad));
  }
  return values;
}

Layout find_layout(const ArrayFile& file, const ReadingOptions& options, const LayoutHints& hints) {
  ArrayRoles roles(file, options.variables);
  const bool optional =
      !hints.needs_potential && roles.find("V").empty() && !roles.find("x").empty();
  Layout layout{.potential = optional ? "" : roles.require("V"),
                .mask = roles.find("mask"),
                .time_unit = options.time_unit};
  layout.potential_unit = stated_unit(file, layout.potential);
  read_coordinates(file, roles, options, layout);
  const std::string t = optional ? roles.require("t") : roles.find("t");
  if (!t.empty()) {
    layout.times = read_axis(file, t);
    layout.time_unit = settle_unit(options.time_unit, stated_unit(file, t), milliseconds_per,
                                   file.where(t), layout);
  }
  const Spacings spacings = find_spacings(file, options, hints, layout);
  if (is_long_form(file, layout)) {
    gather_rows(layout, file.path());
    return layout;
  }
  require_increasing(layout.times, file.where(t));
  const std::string stated =
      options.axes.empty() ? axis_letters(file.axes(layout.potential), file.where(layout.potential))
                           : axis_letters(options.axes, "--axes");
  if (layout.coordinates.empty() && spacings.pixel.steps.empty())
    take_nodes(file, hints.nodes(), layout);
  arrange_axes(file, stated, layout);
  require_within_limits(layout, file.path());
  apply_spacings(spacings, file.path(), layout);
  return layout;
}

}  // namespace auricle::io
