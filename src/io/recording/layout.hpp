#pragma once

#include <cstdint>
#include <optional>

#include "geometry/point.hpp"
#include "io/recording/array_file.hpp"
#include "io/recording/axis_order.hpp"

namespace auricle::io {

/// What the user says about a file, where it does not say so itself.
struct ReadingOptions {
  std::string axes;                    ///< Their order, such as "t,y,x".
  std::vector<std::string> variables;  ///< ROLE=NAME
  std::string length_unit;
  std::string time_unit;
  std::vector<double> pixel_size;        ///< One for all axes, or one for each.
  std::optional<double> frame_rate;      ///< In Hz.
  std::optional<double> frame_interval;  ///< In the unit of time.
};

/// What the caller knows about a file without coordinates or times.
struct LayoutHints {
  /// A mesh's nodes in the file's unit of length, if there is a mesh.
  std::function<std::vector<geometry::Point>()> nodes;
  std::vector<double> pixel_size;
  std::vector<double> frame_interval;  ///< One, or none.
  bool needs_potential = true;
};

/// How a file arranges a recording, so that it can be read and results written the same way.
struct Layout {
  std::string potential;  ///< The array's name. A query may have none.
  std::string mask;       ///< Likewise, if there is one.
  /// The potential's axes, first to last: x, y and z of a grid or s for scattered sites, and t.
  std::string axes;
  AxisLengths lengths;
  std::vector<std::vector<double>> coordinates;  ///< x, y and z, as far as there are any.
  std::vector<double> times;
  /// In the long form, where the file has a row for each sample: its index in [frame][site].
  std::vector<std::uint32_t> rows;

  // As the user or else the file states them. Empty if neither does.
  std::string length_unit;
  std::string time_unit;
  std::string potential_unit;
  /// What was assumed or overruled, for the user to check.
  std::vector<std::string> remarks;

  /// Sets `lengths` from the axes, the coordinates and the times.
  void measure_axes();

  [[nodiscard]] bool is_grid() const { return !lengths.contains('s'); }
  [[nodiscard]] Shape shape() const { return lengths_along(axes, lengths); }
  [[nodiscard]] std::size_t site_count() const { return value_count(shape()) / lengths.at('t'); }
  /// On a grid, x varies fastest.
  [[nodiscard]] std::vector<geometry::Point> sites() const;
  /// "V is [x, t] = 200 x 70"
  [[nodiscard]] std::string description() const;
};

/// Reads the coordinates and times, but not the potential.
[[nodiscard]] Layout find_layout(const ArrayFile& file, const ReadingOptions& options,
                                 const LayoutHints& hints = {});

void require_within_limits(const Layout& layout, const Path& path);

/// A vector of finite numbers.
[[nodiscard]] std::vector<double> read_axis(const ArrayFile& file, const std::string& name);

/// On a line, only the spacing tells a grid from scattered sites.
[[nodiscard]] bool is_evenly_spaced(const std::vector<double>& x);

}  // namespace auricle::io
