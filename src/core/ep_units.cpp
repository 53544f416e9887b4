#include "core/ep_units.hpp"

#include <array>
#include <cctype>
#include <span>
#include <string>

#include "core/error.hpp"

namespace auricle {
namespace {

struct EpUnit {
  std::string_view spellings;  ///< In lower case, each between spaces.
  double size;
};

// The micro sign and the Greek mu look alike, but differ.
constexpr std::array kLengthUnits{EpUnit{" um \u00b5m \u03bcm micron micrometre micrometer ", 1e-3},
                                  EpUnit{" mm millimetre millimeter ", 1},
                                  EpUnit{" cm centimetre centimeter ", 10},
                                  EpUnit{" m metre meter ", 1e3}};
// TU is Aliev and Panfilov's unit, in which data are published.
constexpr std::array kTimeUnits{EpUnit{" us \u00b5s \u03bcs usec microsecond ", 1e-3},
                                EpUnit{" ms msec millisecond ", 1}, EpUnit{" s sec second ", 1e3},
                                EpUnit{" tu ", 12.9}};
constexpr std::array kVoltageUnits{EpUnit{" uv \u00b5v \u03bcv microvolt ", 1e-3},
                                   EpUnit{" mv millivolt ", 1}, EpUnit{" v volt ", 1e3}};

/// Letter case is ignored, since nothing in a heart is measured in mega-units.
std::optional<double> size_of_ep_unit(std::string_view unit, std::span<const EpUnit> known) {
  std::string word;
  for (const unsigned char letter : unit)
    word += letter == ' ' ? '_' : static_cast<char>(std::tolower(letter));
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  for (const auto& [spellings, size] : known) {
    if (spellings.find(' ' + word + ' ') != std::string_view::npos) return size;
  }
  return std::nullopt;
}

InputError unknown_ep_unit(std::string_view unit, std::string_view where, std::string_view remedy) {
  return {where, fmt::format("the unit '{}' is unknown", unit), remedy};
}

}  // namespace

double millimetres_per(std::string_view unit, std::string_view where) {
  if (const auto size = size_of_ep_unit(unit, kLengthUnits)) return *size;
  throw unknown_ep_unit(unit, where, "a length is in um, mm, cm or m");
}

double milliseconds_per(std::string_view unit, std::string_view where) {
  if (const auto size = size_of_ep_unit(unit, kTimeUnits)) return *size;
  throw unknown_ep_unit(unit, where, "a time is in us, ms, s or TU");
}

std::optional<double> millivolts_per(std::string_view unit) {
  return size_of_ep_unit(unit, kVoltageUnits);
}

bool is_ep_unit(std::string_view unit) {
  return size_of_ep_unit(unit, kLengthUnits) || size_of_ep_unit(unit, kTimeUnits) ||
         millivolts_per(unit);
}

}  // namespace auricle
