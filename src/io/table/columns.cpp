#include "io/table/columns.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/table/text.hpp"

namespace auricle::io {
namespace {

using mechanics::Mode;

[[noreturn]] void refuse_twin(const Block& block, const HeaderCell& cell,
                              const TableSettings& settings) {
  throw InputError(block.sheet->place(block.header.row, cell.column),
                   fmt::format("there are two columns '{}'", excerpt(cell.name)),
                   fmt::format("remove one, pass over it with {}, or list each test in a manifest",
                               settings.spell("columns", column_letters(cell.column) + "=-")));
}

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

  /// Where several columns give one component, those of the lowest rank are read.
  [[nodiscard]] int rank() const {
    const SpecimenSize& size = settings_.size;
    if (cell_.is_stated) return 0;
    if (!heading_.odd_unit.empty()) return 9;
    switch (heading_.quantity) {
      case Quantity::kForce:
        return size.area || (size.width && size.thickness) ? 1 : 8;
      case Quantity::kStress:
        return heading_.stress && heading_.scale ? 2 : 5;
      case Quantity::kStrain:
        return heading_.strain || is_tidy_strain(cell_) ? 2 : settings_.strain ? 3 : 6;
      case Quantity::kDisplacement:
        return size.length || size.thickness ? 4 : 7;
      case Quantity::kLength:
        return size.length ? 5 : 8;
      default:
        return 2;
    }
  }

  Column read(int component, std::span<const Mode* const> modes, Columns& columns) {
    Column column{cell_.column, excerpt(cell_.name), heading_.quantity};
    if (!heading_.odd_unit.empty()) {
      refuse(
          fmt::format("'{}' is not a known unit for '{}'", excerpt(heading_.odd_unit), column.name),
          fmt::format("use {}", heading_.quantity == Quantity::kStretch
                                    ? "none"
                                    : unit_examples(heading_.dimension())));
    }
    std::optional<double> scale = heading_.scale;
    if (heading_.quantity == Quantity::kStress) {
      column.stress = stress_measure(component);
      scale = agreed(scale, settings_.stress_unit, "stress_unit");
      if (!scale) need("has no unit", settings_.spell("stress_unit", "Pa|kPa|MPa"));
    } else if (heading_.quantity == Quantity::kStrain) {
      column.strain = strain_measure();
      scale = agreed(scale, settings_.strain_unit, "strain_unit");
      if (!scale) doubt_percent(column.strain, columns);
    } else if (heading_.quantity != Quantity::kStretch) {
      require_size(component, modes);
    }
    column.scale = scale.value_or(1) * (cell_.is_negated ? -1 : 1);
    column.largest = largest() * scale.value_or(1);
    column.is_settled = needs_.empty();
    column.is_stated = cell_.is_stated;
    columns.needs.insert(columns.needs.end(), needs_.begin(), needs_.end());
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
    if (!headed || !set || headed == set || cell_.is_stated) return headed ? headed : set;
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
  void doubt_percent(StrainMeasure measure, Columns& columns) {
    const double most = largest();
    if (most <= 1) return;
    const double believed = measure == StrainMeasure::kGreen ? 40 : 8;
    const std::string lack = fmt::format("reaches {:.4g}, which may be in percent", most);
    need(lack, settings_.spell("strain_unit", "percent|fraction"));
    if (!is_tidy_strain(cell_) || most > believed) return;
    columns.warnings.push_back(needs_.back() + "; it was read as a fraction");
    needs_.pop_back();
  }

  void require_size(int component, std::span<const Mode* const> modes) {
    const bool is_force = heading_.is_load();
    const auto spell = [&](std::string_view key) { return settings_.spell(key, "?mm"); };
    if (!heading_.scale)
      need("has no unit", renaming(is_force                                 ? "force (N)"
                                   : heading_.quantity == Quantity::kLength ? "length (mm)"
                                                                            : "displacement (mm)"));
    const Mode* const uniaxial = mechanics::find_mode("uniaxial");
    for (const Mode* const mode : modes.empty() ? std::span(&uniaxial, 1) : modes) {
      const SpecimenSize& size = settings_.size;
      if (!mode->measures(component) ||
          (is_force ? size.section(*mode, component) : size.gauge(*mode, component)))
        continue;
      const bool is_shear = component == mechanics::kShear;
      const bool is_first = component == first_driven(*mode);
      if (!is_force)
        return need("needs the specimen's size", spell(is_shear   ? "thickness"
                                                       : is_first ? "length"
                                                                  : "width"));
      return need("needs the specimen's size",
                  fmt::format("{} and {}{}", spell(is_first ? "width" : "length"),
                              spell(is_shear ? "length" : "thickness"),
                              is_shear || mode->is_uniaxial() ? ", or " + spell("diameter") : ""));
    }
  }

  const Block& block_;
  const TableSettings& settings_;
  const HeaderCell& cell_;
  const Heading& heading_;
  std::vector<std::string> needs_;
};

/// A name without an axis means the one that the rig drives.
int column_component(const Heading& heading, std::span<const Mode* const> modes) {
  const int driven = modes.size() == 1 ? first_driven(*modes[0]) : 0;
  const bool is_stretch = heading.quantity == Quantity::kStretch ||
                          heading.quantity == Quantity::kStrain ||
                          heading.quantity == Quantity::kLength;
  return heading.component.value_or(driven == mechanics::kShear && is_stretch ? 0 : driven);
}

/// The columns of the lowest rank among those for a component's load, or for its deformation.
std::vector<const HeaderCell*> best_columns(const Block& block, const TableSettings& settings,
                                            std::span<const Mode* const> modes, int component,
                                            bool is_load) {
  // What no test needs is read only if it is fully stated, to check the mode.
  const bool is_needed = modes.empty() || std::ranges::any_of(modes, [&](const Mode* mode) {
                           return is_load ? mode->measures(component) : mode->drives(component);
                         });
  int best = is_needed ? 9 : 2;
  std::vector<const HeaderCell*> cells;
  for (const HeaderCell& cell : block.header.cells) {
    if (!cell.is_quantity() || cell.heading->is_load() != is_load ||
        column_component(*cell.heading, modes) != component)
      continue;
    const int rank = ColumnReader(block, settings, cell).rank();
    if (rank < best) cells.clear();
    best = std::min(best, rank);
    if (rank == best) cells.push_back(&cell);
  }
  for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
    const auto is_twin = [&](const HeaderCell* other) {
      return other->heading == (*cell)->heading;
    };
    if (std::any_of(cells.begin(), cell, is_twin)) refuse_twin(block, **cell, settings);
  }
  return cells;
}

}  // namespace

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

Columns read_label_columns(const Block& block, const TableSettings& settings) {
  Columns columns;
  for (const auto& [quantity, key, is_set, index] :
       {std::tuple(Quantity::kSample, "sample", !settings.sample.empty(), &columns.sample),
        {Quantity::kTest, "test", !settings.test.empty(), &columns.test},
        {Quantity::kMode, "mode", settings.mode != nullptr, &columns.mode}}) {
    int best = -1;
    for (const HeaderCell& cell : block.header.cells) {
      const int merit = cell.is_stated ? 2 : static_cast<int>(plain_name(cell.top) == key);
      if (!cell.holds(quantity) || merit < best) continue;
      if (merit == best) refuse_twin(block, cell, settings);
      best = merit;
      *index = cell.column;
    }
    if (is_set && *index) {
      throw InputError(
          block.sheet->place(block.header.row, **index),
          fmt::format("the table has its own column for the {}", key),
          fmt::format("leave out {}", settings.is_in_manifest ? key : table_option_name(key)));
    }
  }
  return columns;
}

void read_quantity_columns(const Block& block, const TableSettings& settings,
                           std::span<const Mode* const> modes, Columns& columns) {
  std::vector<std::optional<std::size_t>> read{columns.sample, columns.test, columns.mode};
  for (const bool is_load : {false, true}) {
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      for (const HeaderCell* const cell : best_columns(block, settings, modes, i, is_load)) {
        (is_load ? columns.loads : columns.amounts)[i].push_back(
            ColumnReader(block, settings, *cell).read(i, modes, columns));
        read.emplace_back(cell->column);
      }
    }
  }
  for (const HeaderCell& cell : block.header.cells) {
    if (!cell.name.empty() && std::ranges::count(read, cell.column) == 0)
      columns.unread.push_back(excerpt(cell.name));
  }
}

}  // namespace auricle::io
