#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace auricle::io {

enum class Dimension { kRatio, kLength, kArea, kForce, kStress };

struct Unit {
  std::string_view plain;  ///< Its `plain_name`.
  Dimension dimension;
  double size;  ///< In mm, mm^2, N or kPa.
};

[[nodiscard]] std::span<const Unit> table_units();

/// In any letter case, except that mPa is not MPa and MN is not mN. Null if it is not known.
[[nodiscard]] const Unit* find_unit(std::string_view text);

/// "Pa, kPa, MPa or GPa", for a message.
[[nodiscard]] std::string_view unit_examples(Dimension dimension);

/// The unit's size. Throws an `InputError` at `where` unless it is known and of this dimension.
[[nodiscard]] double unit_size(std::string_view unit, Dimension dimension, std::string_view where);

[[nodiscard]] inline double kilopascals_in(std::string_view unit, std::string_view where) {
  return unit_size(unit, Dimension::kStress, where);
}

}  // namespace auricle::io
