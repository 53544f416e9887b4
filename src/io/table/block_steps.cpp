// Between a block's cells and its load steps.

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/table/block_reader.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// Far beyond any tissue or rubber, and small enough for every term to stay finite.
constexpr double kMostStretch = 50;
constexpr double kMostKilopascals = 1e12;

/// To within the rounding of a table whose values reach `largest`.
bool columns_agree(double a, double b, double largest) {
  return std::abs(a - b) <= 1e-3 * std::max({std::abs(a), std::abs(b), largest});
}

double stretch_at_strain(StrainMeasure measure, double strain) {
  if (measure == StrainMeasure::kEngineering) return 1 + strain;
  return measure == StrainMeasure::kGreen ? std::sqrt(1 + 2 * strain) : std::exp(strain);
}

double strain_at_stretch(StrainMeasure measure, double stretch) {
  if (measure == StrainMeasure::kEngineering) return stretch - 1;
  return measure == StrainMeasure::kGreen ? (stretch * stretch - 1) / 2 : std::log(stretch);
}

}  // namespace

void BlockReader::refuse(std::size_t row, const Column& column, std::string_view cause,
                         std::string_view remedy) const {
  const Cell cell = block.sheet->at(row, column.index);
  const char* const quote = cell.is_number() ? "" : "'";
  throw InputError(
      block.sheet->place(row, column.index),
      fmt::format("{} is {}{}{}, {}", column.name, quote, excerpt(cell.text), quote, cause),
      remedy);
}

void BlockReader::refuse_as_number(std::size_t row, const Column& column) const {
  const Cell cell = block.sheet->at(row, column.index);
  if (cell.kind == Cell::Kind::kDate)
    refuse(row, column, "formatted as a date",
           "type the number again in a cell formatted as a number");
  if (cell.kind == Cell::Kind::kFormula)
    refuse(row, column, "a formula whose result was not saved",
           "open the workbook in a spreadsheet program, and save it");
  const bool has_marks =
      cell.text.find_first_not_of("0123456789+-.,' eE") == std::string_view::npos &&
      cell.text.find_first_of(".,' ") != std::string_view::npos;
  refuse(row, column, "which is not a finite number",
         has_marks ? "use one decimal mark throughout, and no thousands separator"
                   : "correct the cell, or remove the row");
}

inline std::optional<double> BlockReader::number(std::size_t row, const Column& column) const {
  const Cell cell = block.sheet->at(row, column.index);
  if (cell.kind == Cell::Kind::kNumber) return cell.value * column.scale;
  if (cell.is_empty()) return std::nullopt;
  const bool is_ratio =
      column.quantity == Quantity::kStrain || column.quantity == Quantity::kStretch;
  if (cell.kind == Cell::Kind::kPercent && is_ratio)
    return column.scale < 0 ? -cell.value : cell.value;
  refuse_as_number(row, column);
}

inline std::optional<double> BlockReader::amount(std::size_t row, const mechanics::Mode& mode,
                                                 int component) const {
  std::optional<double> found;
  for (const Column& column : columns.amounts[component]) {
    const std::optional<double> value = number(row, column);
    if (!value) continue;
    double x = *value;
    if (column.quantity == Quantity::kStrain) x = stretch_at_strain(column.strain, x);
    if (column.quantity >= Quantity::kDisplacement)
      x /= settings.size.gauge(mode, component).value_or(NAN);
    if (column.quantity == Quantity::kDisplacement) x += mechanics::kAtRest[component];
    const double least = component == mechanics::kShear ? -kMostStretch : 1 / kMostStretch;
    if (std::isnan(x) || x < least || x > kMostStretch) {
      refuse(row, column, "which no specimen can reach",
             column.quantity == Quantity::kStretch
                 ? "stretch is 1 at rest; name a column of strain strain_1 or green_1"
                 : "check its unit, and any size that you gave");
    }
    if (found && !columns_agree(*found, x, 0))
      refuse(row, column, "which contradicts an earlier column", "keep one of the two");
    found = found.value_or(x);
  }
  return found;
}

double BlockReader::amount_cell(const Column& column, const mechanics::Mode& mode, int component,
                                double amount) const {
  if (column.quantity == Quantity::kStrain) amount = strain_at_stretch(column.strain, amount);
  if (column.quantity == Quantity::kDisplacement) amount -= mechanics::kAtRest[component];
  if (column.quantity >= Quantity::kDisplacement)
    amount *= settings.size.gauge(mode, component).value_or(NAN);
  return amount / column.scale;
}

bool BlockReader::is_deformed(std::size_t row) const {
  const mechanics::Mode& own = mode(row);
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    if (own.drives(i) && amount(row, own, i)) return true;
  }
  return false;
}

mechanics::Loading BlockReader::loading(std::size_t row) const {
  mechanics::Loading step{&mode(row)};
  const std::string_view mode_name = step.mode->name;
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    const char role = step.mode->roles[i];
    if (role == 'f') continue;
    const std::vector<Column>& given = columns.amounts[i];
    const std::optional<double> x = amount(row, *step.mode, i);
    if (role == 'd' && !x) {
      throw InputError(given.empty() ? place() : block.sheet->place(row, given[0].index),
                       given.empty()
                           ? fmt::format("there is no column '{}'", mechanics::kAmountNames[i])
                           : given[0].name + " is empty",
                       fmt::format("mode {} needs it", mode_name));
    }
    const double implied = role == '=' ? step.amount[0] : mechanics::kAtRest[i];
    if (role == 'd') {
      step.amount[i] = *x;
    } else if (x && std::abs(*x - implied) > 1e-3) {
      throw InputError(block.sheet->place(row, given[0].index),
                       fmt::format("{} is {}, but mode {} makes it {}", mechanics::kAmountNames[i],
                                   *x, mode_name, implied),
                       "correct the mode, or empty the cell");
    }
  }
  return step;
}

double BlockReader::kilopascals_in_one(const Column& column, const mechanics::Mode& mode,
                                       int component) const {
  return column.quantity == Quantity::kForce
             ? 1e3 / settings.size.section(mode, component).value_or(1)
             : 1;
}

inline std::optional<double> BlockReader::kilopascals(std::size_t row, const Column& column,
                                                      const mechanics::Mode& mode,
                                                      int component) const {
  const std::optional<double> value = number(row, column);
  if (!value) return std::nullopt;
  const double stress = *value * kilopascals_in_one(column, mode, component);
  if (std::abs(stress) > kMostKilopascals) refuse(row, column, "which no specimen can bear");
  return stress;
}

inline std::optional<double> BlockReader::piola(std::size_t row, const mechanics::Loading& loading,
                                                int component) const {
  const mechanics::Mode& own = *loading.mode;
  std::optional<double> found;
  for (const Column& column : columns.loads[component]) {
    const std::optional<double> value = kilopascals(row, column, own, component);
    if (!value) continue;
    const double x = *value / over_piola(column.stress, loading, component);
    const bool is_borne = x == 0 || own.measures(component);
    if (!is_borne ||
        (found &&
         !columns_agree(*found, x, column.largest * kilopascals_in_one(column, own, component)))) {
      refuse(row, column,
             is_borne ? "which contradicts an earlier column"
                      : fmt::format("which contradicts mode {}", own.name),
             "correct the row, or empty the cell");
    }
    found = found.value_or(x);
  }
  return own.measures(component) ? found : std::nullopt;
}

mechanics::Reading BlockReader::reading(std::size_t row) const {
  mechanics::Reading step{loading(row)};
  for (int i = 0; i < mechanics::kComponentCount; ++i)
    step.stress[i] = piola(row, step.loading, i).value_or(NAN);
  if (std::ranges::all_of(step.stress, [](double value) { return std::isnan(value); })) {
    throw InputError(block.sheet->place(row), "the row has no stress",
                     "fill it in, or remove the row");
  }
  return step;
}

double BlockReader::load_cell(const Column& column, const mechanics::Loading& loading,
                              int component, double piola) const {
  return piola * over_piola(column.stress, loading, component) /
         kilopascals_in_one(column, *loading.mode, component) / column.scale;
}

mechanics::Load BlockReader::load(std::size_t row) const {
  mechanics::Load step{&mode(row)};
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    if (!step.mode->drives(i)) continue;
    const auto given = std::ranges::find_if(
        columns.loads[i], [&](const Column& column) { return number(row, column).has_value(); });
    if (given == columns.loads[i].end()) {
      throw InputError(
          block.sheet->place(row),
          fmt::format("the row has no {} or {}", mechanics::kAmountNames[i],
                      mechanics::kStressNames[i]),
          "give the deformation to find the stress, or the stress to find the deformation");
    }
    step.stress[i] = *kilopascals(row, *given, *step.mode, i);
    step.measure[i] = given->stress;
  }
  return step;
}

}  // namespace auricle::io
