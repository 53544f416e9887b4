#include "io/table/column.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using mechanics::Mode;

/// The names of the tidy layout, in which plain strain is engineering strain.
bool is_tidy_strain(const HeaderCell& cell) {
  const std::string plain = plain_name(cell.top);
  const std::string_view stem = std::string_view(plain).substr(0, plain.size() - 1);
  return !plain.empty() && plain.find_last_of("123") + 1 == plain.size() &&
         (stem == "strain" || stem == "engineeringstrain" || stem == "green" ||
          stem == "greenstrain");
}

/// Settles one column's measure and unit, from its heading and the user's settings.
class ColumnReader {
 public:
  ColumnReader(const Block& block, const TableSettings& settings, const HeaderCell& cell)
      : block_(block), settings_(settings), cell_(cell), heading_(*cell.heading) {}

  Column read(int component, std::span<const Mode* const> modes) {
    Column column{cell_.column, excerpt(cell_.name), heading_.quantity};
    if (!heading_.odd_unit.empty()) {
      refuse(
          fmt::format("'{}' is not a known unit for '{}'", excerpt(heading_.odd_unit), column.name),
          fmt::format("use {}", heading_.quantity == Quantity::kStretch
                                    ? "none"
                                    : unit_examples(heading_.dimension())));
    }
    const double most = largest();
    std::optional<double> scale = heading_.scale;
    if (heading_.quantity == Quantity::kStress) {
      column.stress = stress_measure(component);
      scale = agreed(scale, settings_.stress_unit, "stress_unit");
      if (!scale) need("has no unit", settings_.spell("stress_unit", "Pa|kPa|MPa"));
    } else if (heading_.quantity == Quantity::kStrain) {
      column.strain = strain_measure();
      scale = agreed(scale, settings_.strain_unit, "strain_unit");
      if (!scale) doubt_percent(most, column);
    } else if (heading_.quantity != Quantity::kStretch) {
      require_size(component, modes);
    }
    column.scale = scale.value_or(1) * (cell_.is_negated ? -1 : 1);
    column.largest = most * scale.value_or(1);
    column.is_stated = cell_.is_stated();
    column.needs = needs_;
    return column;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const {
    throw InputError(block_.sheet->place(block_.header.row, cell_.column), cause, remedy);
  }

  void need(std::string_view lack, std::string_view setting) {
    needs_.push_back(fmt::format("'{}' {}: add {}", excerpt(cell_.name), lack, setting));
  }

  [[nodiscard]] std::string renaming(std::string_view heading) const {
    return settings_.spell("columns", fmt::format("{}={}", column_letters(cell_.column), heading));
  }

  /// A setting fills in what a heading leaves out, and never silently overrules it.
  template <class Value>
  std::optional<Value> agreed(std::optional<Value> headed, std::optional<Value> set,
                              std::string_view key) const {
    if (!headed || !set || headed == set || cell_.is_stated()) return headed ? headed : set;
    refuse(fmt::format("'{}' contradicts {}", excerpt(cell_.name),
                       settings_.is_in_manifest ? std::string(key) : table_option_name(key)),
           fmt::format("leave that out, or if the header is wrong, add {}",
                       renaming(heading_.is_load() ? "stress" : "strain")));
  }

  mechanics::StressMeasure stress_measure(int component) {
    using enum mechanics::StressMeasure;
    if (component == mechanics::kShear) {
      if (heading_.stress.value_or(settings_.stress.value_or(kPiola)) != kSecondPiola)
        return kPiola;
      refuse("second Piola-Kirchhoff shear stress does not give the shear force",
             "give the force per area of the face, as P_shear");
    }
    const auto measure = agreed(heading_.stress, settings_.stress, "stress");
    if (!measure)
      need("does not say which stress it is",
           settings_.spell("stress", "piola|cauchy|second-piola"));
    return measure.value_or(kPiola);
  }

  StrainMeasure strain_measure() {
    const auto measure = agreed(heading_.strain, settings_.strain, "strain");
    if (!measure && !is_tidy_strain(cell_)) {
      need("does not say which strain it is",
           settings_.spell("strain", "engineering|green|logarithmic"));
    }
    return measure.value_or(StrainMeasure::kEngineering);
  }

  /// Of the cells that are not percentages.
  [[nodiscard]] double largest() const {
    double most = 0;
    for (const std::size_t row : block_.rows) {
      const Cell cell = block_.sheet->at(row, cell_.column);
      if (cell.kind == Cell::Kind::kNumber) most = std::max(most, std::abs(cell.value));
    }
    return most;
  }

  /// Tissue tears before a strain of about 1, so a larger one may well be in percent. The tidy
  /// layout rules that out, and is believed as far as rubber can be stretched.
  void doubt_percent(double most, Column& column) {
    if (most <= 1) return;
    const double believed = column.strain == StrainMeasure::kGreen ? 40 : 8;
    const std::string lack = fmt::format("reaches {:.4g}, which may be in percent", most);
    need(lack, settings_.spell("strain_unit", "percent|fraction"));
    if (!is_tidy_strain(cell_) || most > believed) return;
    column.warning = needs_.back() + "; it was read as a fraction";
    needs_.pop_back();
  }

  /// The settings that give the area which bears a force, or the gauge of a displacement.
  [[nodiscard]] std::string size_settings(const Mode& mode, int component) const {
    const auto spell = [&](std::string_view key) { return settings_.spell(key, "?mm"); };
    const bool is_first = component == first_driven(mode);
    const bool is_shear = component == mechanics::kShear;
    if (!heading_.is_load())
      return is_shear ? spell("thickness") : spell(is_first ? "length" : "width");
    return fmt::format("{} and {}{}", spell(is_first ? "width" : "length"),
                       spell(is_shear ? "length" : "thickness"),
                       is_shear || mode.is_uniaxial() ? ", or " + spell("diameter") : "");
  }

  void require_size(int component, std::span<const Mode* const> modes) {
    const bool is_force = heading_.is_load();
    const char* const distance =
        heading_.quantity == Quantity::kLength ? "length (mm)" : "displacement (mm)";
    if (!heading_.scale) need("has no unit", renaming(is_force ? "force (N)" : distance));
    const Mode* const uniaxial = mechanics::find_mode("uniaxial");
    for (const Mode* const mode : modes.empty() ? std::span(&uniaxial, 1) : modes) {
      const auto size = is_force ? settings_.size.section(*mode, component)
                                 : settings_.size.gauge(*mode, component);
      if (mode->measures(component) && !size)
        return need("needs the specimen's size", size_settings(*mode, component));
    }
  }

  const Block& block_;
  const TableSettings& settings_;
  const HeaderCell& cell_;
  const Heading& heading_;
  std::vector<std::string> needs_;
};

}  // namespace

int column_rank(const HeaderCell& cell, const TableSettings& settings) {
  const Heading& heading = *cell.heading;
  const SpecimenSize& size = settings.size;
  if (cell.is_stated()) return 0;
  if (!heading.odd_unit.empty()) return 9;
  switch (heading.quantity) {
    case Quantity::kForce:
      return size.area || (size.width && size.thickness) ? 1 : 8;
    case Quantity::kStress:
      return heading.stress && heading.scale ? kFullyStatedRank : 5;
    case Quantity::kStrain:
      return heading.strain || is_tidy_strain(cell) ? kFullyStatedRank : settings.strain ? 3 : 6;
    case Quantity::kDisplacement:
      return size.length || size.thickness ? 4 : 7;
    case Quantity::kLength:
      return size.length ? 5 : 8;
    default:
      return kFullyStatedRank;
  }
}

Column read_column(const Block& block, const TableSettings& settings, const HeaderCell& cell,
                   int component, std::span<const Mode* const> modes) {
  return ColumnReader(block, settings, cell).read(component, modes);
}

std::string_view Column::meaning(int component) const {
  constexpr std::array kStrains{"engineering strain", "Green strain", "logarithmic strain"};
  constexpr std::array kStresses{"first Piola stress", "Cauchy stress",
                                 "second Piola-Kirchhoff stress"};
  const bool is_shear = component == mechanics::kShear;
  if (quantity == Quantity::kStretch) return is_shear ? "shear" : "stretch";
  if (quantity == Quantity::kStrain) return kStrains.at(static_cast<int>(strain));
  if (quantity == Quantity::kStress)
    return is_shear ? "shear stress" : kStresses.at(static_cast<int>(stress));
  if (quantity == Quantity::kForce) return "force";
  return quantity == Quantity::kLength ? "length" : "displacement";
}

}  // namespace auricle::io
