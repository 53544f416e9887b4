#pragma once

#include <optional>
#include <string_view>

// The units of electrophysiology. Inside Auricle, lengths are in mm, times are in the cell model's
// own unit, and the potential runs from about 0 at rest to about 1. In each function, `where` names
// the option or line that gave the unit, for the error.
namespace auricle {

[[nodiscard]] double millimetres_per(std::string_view unit, std::string_view where);
[[nodiscard]] double milliseconds_per(std::string_view unit, std::string_view where);
using UnitSize = decltype(&millimetres_per);

/// Nothing for any other unit, such as a camera's counts.
[[nodiscard]] std::optional<double> millivolts_per(std::string_view unit);

/// Whether it is a unit of length, time or voltage.
[[nodiscard]] bool is_ep_unit(std::string_view unit);

}  // namespace auricle
