#include "io/table/heading.hpp"

#include <algorithm>
#include <map>

#include "io/text.hpp"

namespace auricle::io {
namespace {

using mechanics::StressMeasure;

/// A word or symbol in a column's name. Its measures count only for a strain or a stress.
struct HeadingWord {
  std::string_view text;
  std::optional<Quantity> quantity;
  std::optional<StrainMeasure> strain;
  std::optional<StressMeasure> stress;
  bool is_shear = false;
};

/// A word comes before any that is part of it.
std::span<const HeadingWord> heading_words() {
  using enum Quantity;
  using enum StrainMeasure;
  using enum StressMeasure;
  // clang-format off
  static constexpr auto kWords = std::to_array<HeadingWord>({
      {"extensionratio", kStretch}, {"stretchratio", kStretch}, {"stretch", kStretch},
      {"lambda", kStretch}, {"lam", kStretch}, {"λ", kStretch},
      {"amountofshear", kStretch, {}, {}, true}, {"shearstrain", kStretch, {}, {}, true},
      {"gamma", kStretch, {}, {}, true}, {"γ", kStretch, {}, {}, true},
      {"strain", kStrain}, {"epsilon", kStrain}, {"eps", kStrain}, {"ε", kStrain},
      {"green", kStrain, kGreen}, {"lagrangian", {}}, {"lagrange", {}},
      {"logarithmic", kStrain, kLogarithmic}, {"log", {}, kLogarithmic}, {"hencky", kStrain, kLogarithmic},
      {"displacement", kDisplacement}, {"disp", kDisplacement}, {"extension", kDisplacement},
      {"elongation", kDisplacement}, {"gap", kLength}, {"length", kLength},
      {"force", kForce}, {"load", kForce},
      {"stress", kStress}, {"sigma", kStress}, {"σ", kStress},
      {"tau", kStress, {}, {}, true}, {"τ", kStress, {}, {}, true},
      {"secondpiola", kStress, {}, kSecondPiola}, {"2ndpiola", kStress, {}, kSecondPiola},
      {"secondpk", kStress, {}, kSecondPiola}, {"2ndpk", kStress, {}, kSecondPiola},
      {"pk2", kStress, {}, kSecondPiola}, {"2pk", kStress, {}, kSecondPiola},
      {"firstpiola", kStress, {}, kPiola}, {"1stpiola", kStress, {}, kPiola},
      {"firstpk", kStress, {}, kPiola}, {"1stpk", kStress, {}, kPiola},
      {"pk1", kStress, {}, kPiola}, {"1pk", kStress, {}, kPiola},
      {"piolakirchhoff", kStress}, {"kirchhoff", kStress}, {"piola", kStress, {}, kPiola},
      {"cauchy", kStress, {}, kCauchy}, {"true", {}, kLogarithmic, kCauchy},
      {"engineering", {}, kEngineering, kPiola}, {"eng", {}, kEngineering, kPiola},
      {"nominal", {}, kEngineering, kPiola}, {"nom", {}, kEngineering, kPiola},
      {"shear", {}, {}, {}, true}, {"axial", {}}, {"normal", {}}, {"tensile", {}},
      {"direction", {}}, {"axis", {}},
  });
  // clang-format on
  return kWords;
}

/// Sets `known` to `value`, if there is one. False if they differ.
template <class Value>
bool settles(std::optional<Value>& known, const std::optional<Value>& value) {
  if (!known) known = value;
  return !value || known == value;
}

/// What the parts of a name have said so far.
struct HeadingParts {
  std::optional<Quantity> quantity;
  std::optional<int> component;
  std::optional<StrainMeasure> strain;
  std::optional<StressMeasure> stress;

  bool take(const HeadingWord& word) {
    return settles(quantity, word.quantity) && settles(strain, word.strain) &&
           settles(stress, word.stress) &&
           (!word.is_shear || settles(component, {mechanics::kShear}));
  }
};

/// What a letter before the axis stands for. Many mean something else without an axis or a unit.
std::optional<HeadingWord> heading_symbol(char letter, std::string_view axis, bool is_capital,
                                          const Unit* unit, const HeadingParts& parts) {
  using enum Quantity;
  const auto is_in = [&](Dimension dimension) {
    return unit != nullptr && unit->dimension == dimension;
  };
  const bool has_axis = !axis.empty() || parts.component;
  const bool is_stress = has_axis || is_in(Dimension::kStress) || parts.quantity == kStress;
  if (letter == 'p') return {{"", kStress, {}, parts.stress.value_or(StressMeasure::kPiola)}};
  if (letter == 's' && has_axis)
    return {{"", kStress, {}, parts.stress.value_or(StressMeasure::kSecondPiola)}};
  if ((letter == 's' || letter == 't') && is_stress) return {{"", kStress}};
  if (letter == 'e' && has_axis && is_capital)
    return {{"", kStrain, parts.strain.value_or(StrainMeasure::kGreen)}};
  if (letter == 'e' && (has_axis || parts.quantity == kStrain)) return {{"", kStrain}};
  if (letter == 'f' && is_in(Dimension::kForce)) return {{"", kForce}};
  if (letter == 'f' && axis.size() == 2) return {{"", kStretch}};
  if ((letter == 'u' || letter == 'd') && is_in(Dimension::kLength)) return {{"", kDisplacement}};
  return std::nullopt;
}

/// `stem` is the plain name without its unit.
std::optional<Heading> read_heading_stem(std::string stem, const Unit* unit,
                                         std::string_view text) {
  const bool is_sigma =
      stem.find("sigma") != std::string::npos || stem.find("σ") != std::string::npos;
  // PK22 is as likely an axis as the second Piola-Kirchhoff stress.
  if (stem.find("pk22") != std::string::npos) return std::nullopt;
  HeadingParts parts;
  for (const HeadingWord& word : heading_words()) {
    const std::size_t at = stem.find(word.text);
    if (at == std::string::npos) continue;
    stem.erase(at, word.text.size());
    if (!parts.take(word)) return std::nullopt;
  }
  if (!stem.empty() && !(parts.quantity && axis_component(stem))) {
    const bool is_capital = text.find('E') != std::string_view::npos;
    const auto symbol =
        heading_symbol(stem[0], std::string_view(stem).substr(1), is_capital, unit, parts);
    if (!symbol || !parts.take(*symbol)) return std::nullopt;
    stem.erase(0, 1);
  }
  const std::optional<int> axis = axis_component(stem);
  if (!parts.quantity || (!stem.empty() && !axis) || !settles(parts.component, axis))
    return std::nullopt;
  const bool is_shear = parts.component == mechanics::kShear;
  if (is_shear &&
      (parts.quantity == Quantity::kStrain || parts.strain == StrainMeasure::kLogarithmic))
    return std::nullopt;

  Heading heading{*parts.quantity, parts.component};
  if (heading.quantity == Quantity::kStrain) heading.strain = parts.strain;
  if (heading.quantity == Quantity::kStress) heading.stress = parts.stress;
  // A lone sigma is as often engineering stress. In simple shear, Piola and Cauchy stress agree.
  if (heading.quantity == Quantity::kStress && !heading.stress &&
      ((is_sigma && axis) || is_shear)) {
    heading.stress = StressMeasure::kCauchy;
  }
  return heading;
}

/// Gives the heading its unit, which `written` spells.
Heading in_unit(Heading heading, const Unit* unit, std::string_view written) {
  // A stretch of 20% could be 0.2 or 1.2.
  const bool is_stretch =
      heading.quantity == Quantity::kStretch && heading.component != mechanics::kShear;
  if (unit != nullptr && unit->dimension == heading.dimension() &&
      (!is_stretch || unit->size == 1)) {
    heading.scale = unit->size;
  } else {
    heading.odd_unit = written;
  }
  return heading;
}

std::optional<Heading> read_label(const std::string& plain) {
  using enum Quantity;
  static const std::map<std::string, Quantity> kLabels{
      {"sample", kSample},   {"sampleid", kSample},   {"samplename", kSample},
      {"specimen", kSample}, {"specimenid", kSample}, {"test", kTest},
      {"testid", kTest},     {"testname", kTest},     {"mode", kMode},
      {"loadingmode", kMode}};
  const auto found = kLabels.find(plain);
  return found == kLabels.end() ? std::nullopt : std::optional(Heading{found->second});
}

/// For a name whose unit, if any, ends it without brackets.
std::optional<Heading> read_unbracketed(std::string_view text) {
  const std::string plain = plain_name(text);
  if (auto label = read_label(plain)) return label;
  if (auto heading = read_heading_stem(plain, nullptr, text)) return heading;
  for (const Unit& unit : table_units()) {
    if (unit.plain.empty() || !plain.ends_with(unit.plain)) continue;
    const auto heading =
        read_heading_stem(plain.substr(0, plain.size() - unit.plain.size()), &unit, text);
    if (!heading) continue;
    const std::string_view written =
        text.substr(text.size() - std::min(text.size(), unit.plain.size()));
    const bool is_miscased = plain_name(written) == unit.plain && find_unit(written) == nullptr;
    return in_unit(*heading, is_miscased ? nullptr : &unit, written);
  }
  return std::nullopt;
}

/// The name without its last bracket that `fits`, and that bracket's content.
std::optional<std::pair<std::string, std::string_view>> take_bracket(
    std::string_view text, bool (*fits)(std::string_view)) {
  for (std::size_t end = text.size(); end > 0;) {
    const std::size_t open = text.find_last_of("([", end - 1);
    const std::size_t close = text.find_first_of(")]", open);
    if (close == std::string_view::npos) break;
    const std::string_view content = trimmed(text.substr(open + 1, close - open - 1));
    if (fits(content))
      return {{std::string(text.substr(0, open)).append(text.substr(close + 1)), content}};
    end = open;
  }
  return std::nullopt;
}

bool is_known_unit(std::string_view text) { return !text.empty() && find_unit(text) != nullptr; }

}  // namespace

Dimension Heading::dimension() const {
  if (is_load()) return quantity == Quantity::kStress ? Dimension::kStress : Dimension::kForce;
  return quantity >= Quantity::kDisplacement ? Dimension::kLength : Dimension::kRatio;
}

std::optional<int> axis_component(std::string_view plain) {
  static const std::map<std::string_view, int> kAxes{
      {"1", 0},     {"11", 0}, {"x", 0},  {"xx", 0}, {"f", 0},  {"ff", 0}, {"fibre", 0},
      {"fiber", 0}, {"2", 1},  {"22", 1}, {"y", 1},  {"yy", 1}, {"ss", 1}, {"sheet", 1},
      {"3", 2},     {"33", 2}, {"z", 2},  {"zz", 2}, {"nn", 2}};
  const auto found = kAxes.find(plain);
  return found == kAxes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Heading> read_heading(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  if (text.empty() || text.size() > kLongest) return std::nullopt;
  if (const auto parts = take_bracket(text, is_known_unit)) {
    const auto& [name, written] = *parts;
    const Unit* const unit = find_unit(written);
    if (const auto heading = read_heading_stem(plain_name(name), unit, text))
      return in_unit(*heading, unit, written);
    // A name with a unit of its own stands above a row of units.
    std::optional<Heading> heading = read_heading(trimmed(name));
    if (heading && !heading->is_label() && heading->scale != unit->size) {
      heading->scale.reset();
      heading->odd_unit = text;
    }
    return heading;
  }
  if (auto heading = read_unbracketed(text)) return heading;
  const auto parts = take_bracket(text, [](std::string_view) { return true; });
  auto heading = parts ? read_unbracketed(trimmed(parts->first)) : std::nullopt;
  if (!heading || heading->is_label()) return heading;
  return heading->scale ? std::nullopt : std::optional(in_unit(*heading, nullptr, parts->second));
}

std::string_view unit_ending(std::string_view name) {
  if (const auto parts = take_bracket(name, is_known_unit)) return parts->second;
  const std::size_t gap = name.find_last_of(" _-");
  return gap != std::string_view::npos && is_known_unit(name.substr(gap + 1)) ? name.substr(gap + 1)
                                                                              : "";
}

}  // namespace auricle::io
