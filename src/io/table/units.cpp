#include "io/table/units.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {

std::span<const Unit> table_units() {
  using enum Dimension;
  constexpr double kGravity = 9.80665;
  // clang-format off
  static constexpr auto kUnits = std::to_array<Unit>({
      {"", kRatio, 1}, {"\u2212", kRatio, 1}, {"\u2013", kRatio, 1}, {"fraction", kRatio, 1},
      {"mmmm", kRatio, 1}, {"dimensionless", kRatio, 1}, {"unitless", kRatio, 1},
      {"%", kRatio, 0.01}, {"percent", kRatio, 0.01}, {"pct", kRatio, 0.01},
      {"m", kLength, 1e3}, {"cm", kLength, 10}, {"mm", kLength, 1}, {"um", kLength, 1e-3},
      {"\u03bcm", kLength, 1e-3}, {"in", kLength, 25.4},
      {"m2", kArea, 1e6}, {"cm2", kArea, 100}, {"mm2", kArea, 1},
      {"kn", kForce, 1e3}, {"n", kForce, 1}, {"mn", kForce, 1e-3}, {"un", kForce, 1e-6},
      {"\u03bcn", kForce, 1e-6}, {"g", kForce, 1e-3 * kGravity}, {"gf", kForce, 1e-3 * kGravity},
      {"kgf", kForce, kGravity}, {"lbf", kForce, 4.4482216152605},
      {"pa", kStress, 1e-3}, {"kpa", kStress, 1}, {"mpa", kStress, 1e3}, {"gpa", kStress, 1e6},
      {"nm2", kStress, 1e-3}, {"knm2", kStress, 1}, {"mnmm2", kStress, 1}, {"nmm2", kStress, 1e3},
      {"kgcm2", kStress, 10 * kGravity}, {"kgfcm2", kStress, 10 * kGravity},
      {"mmhg", kStress, 0.133322387415},
      // A table has too few words to tell Windows' Western encoding from Latin-2, in which its
      // micro sign and superscript two read like this.
      {"\u013em", kLength, 1e-3}, {"\u013en", kForce, 1e-6}, {"nmm\u0328", kStress, 1e3},
  });
  // clang-format on
  return kUnits;
}

const Unit* find_unit(std::string_view text) {
  if (text.find("mPa") != std::string_view::npos || text.find("MN") != std::string_view::npos)
    return nullptr;
  const std::span<const Unit> units = table_units();
  const auto found = std::ranges::find(units, plain_name(text), &Unit::plain);
  return found == units.end() ? nullptr : &*found;
}

std::string_view unit_examples(Dimension dimension) {
  constexpr std::array kExamples{"fraction or percent", "um, mm, cm or m", "mm2, cm2 or m2",
                                 "mN, N, kN or gf", "Pa, kPa, MPa or GPa"};
  return kExamples.at(static_cast<int>(dimension));
}

double unit_size(std::string_view unit, Dimension dimension, std::string_view where) {
  const Unit* const known = find_unit(unit);
  if (known != nullptr && known->dimension == dimension) return known->size;
  throw InputError(
      where,
      unit.empty() ? "there is no unit" : fmt::format("'{}' is not a known unit", excerpt(unit)),
      fmt::format("use {}", unit_examples(dimension)));
}

}  // namespace auricle::io
