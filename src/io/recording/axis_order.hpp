#pragma once

#include <map>
#include <string>

#include "io/recording/boxes.hpp"

// Arrays whose axes are named by letters: x, y and z of a grid, s for scattered sites, and t.
namespace auricle::io {

using AxisLengths = std::map<char, std::size_t>;

/// The letters for a list such as "time,site", "t,y,x" or "TYX".
[[nodiscard]] std::string axis_letters(std::string_view list, std::string_view where);

/// Adds the lengths of time or of space, where the file has no array for them, from the shape of
/// the potential. Without either, `stated` must give the order.
void complete_lengths(AxisLengths& lengths, const Shape& shape, std::string stated,
                      std::string_view where);

[[nodiscard]] Shape lengths_along(std::string_view axes, const AxisLengths& lengths);

void require_order(std::string_view axes, const AxisLengths& lengths, std::string_view where);

/// Which axis is which in an array of this shape. Lengths decide; where those of x, y and z tie,
/// they are in that order. A tie with time is refused unless `stated` gives the order.
[[nodiscard]] std::string axis_order(const Shape& shape, const AxisLengths& lengths,
                                     const std::string& stated, std::string_view where);

/// For an array of this shape along `axes`: how far apart the neighbours along each lie when it is
/// stored in the usual order.
[[nodiscard]] Shape usual_steps(const Shape& shape, std::string_view axes,
                                const AxisLengths& lengths);

/// The axes in Auricle's own order: x, y, z or s, then t.
[[nodiscard]] std::string usual_order(const AxisLengths& lengths);

/// "[x, site, t]"
[[nodiscard]] std::string axes_text(std::string_view axes);

}  // namespace auricle::io
