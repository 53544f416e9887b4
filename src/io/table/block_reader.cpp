// What a block must state before its rows can be read. block_steps.cpp reads them.

#include "io/table/block_reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/table/held_column.hpp"
#include "io/table/mode_clues.hpp"
#include "io/text.hpp"

namespace auricle::io {

BlockReader::BlockReader(Block found, TableSettings stated, std::vector<std::string> names)
    : block(std::move(found)),
      settings(std::move(stated)),
      columns(read_label_columns(block, settings)),
      names_(std::move(names)) {
  find_modes();
  read_quantity_columns(block, settings, modes_, columns);
  doubt_decimal_mark();
  doubt_positions();
}

void BlockReader::find_modes() {
  if (columns.mode) {
    std::string_view spelled;
    for (const std::size_t row : block.rows) {
      const std::string_view text = label(row, *columns.mode, "mode");
      if (text == spelled) continue;
      spelled = text;
      if (std::ranges::count(modes_, &row_mode(row)) == 0) modes_.push_back(&row_mode(row));
    }
  } else if (const mechanics::Mode* const known = block_mode(block, settings, names_)) {
    modes_.push_back(known);
  } else {
    columns.needs.push_back(fmt::format(
        "there is no column 'mode' to give the kind of test: add {}",
        settings.spell("mode", "uniaxial|biaxial|equibiaxial|pure_shear|shear_12|...")));
  }
}

void BlockReader::doubt_decimal_mark() {
  const Sheet& sheet = *block.sheet;
  const char mark = sheet.is_text_file() ? sheet.decimal_mark : ',';
  // No stretch is in the thousands, so a column of stretches settles it.
  if (!sheet.is_mark_in_doubt || settings.decimal == mark ||
      (sheet.is_text_file() && block.header.has(Quantity::kStretch)))
    return;
  columns.needs.push_back(fmt::format(
      "the mark in numbers like 1{}234 may separate thousands: remove it if so, or else add {}",
      mark, settings.spell("decimal", mark == ',' ? "comma" : "point")));
}

void BlockReader::doubt_positions() {
  for (const std::vector<Column>& given : columns.amounts) {
    if (given.empty() || given[0].quantity != Quantity::kDisplacement || given[0].is_stated)
      continue;
    const Column& column = given[0];
    const auto is_near_rest = [&](std::size_t row) {
      return 2 * std::abs(block.sheet->at(row, column.index).value * column.scale) <=
             column.largest;
    };
    if (std::ranges::any_of(block.rows, is_near_rest)) continue;
    columns.needs.push_back(fmt::format(
        "'{}' is never near 0, and may be a position: add {}", column.name,
        settings.spell("columns", column_letters(column.index) + "=length|displacement")));
  }
}

void BlockReader::need_measured_curves(std::span<const mechanics::Mode* const> fitted) {
  std::vector<std::string> missing;
  const auto is_absent = [](const auto& components) {
    return std::ranges::all_of(components, &std::vector<Column>::empty);
  };
  if (modes_.empty() && is_absent(columns.amounts)) missing.emplace_back("of stretch");
  if (modes_.empty() && is_absent(columns.loads)) missing.emplace_back("of stress");
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    if (std::ranges::none_of(modes_, [&](const mechanics::Mode* one) {
          return one->drives(i) && (fitted.empty() || std::ranges::count(fitted, one) > 0);
        }))
      continue;
    if (columns.amounts[i].empty())
      missing.push_back(fmt::format("'{}'", mechanics::kAmountNames[i]));
    if (columns.loads[i].empty())
      missing.push_back(fmt::format("'{}_kPa'", mechanics::kStressNames[i]));
  }
  if (missing.empty()) return;
  constexpr std::size_t kMostListed = 8;
  const std::span<const std::string> unread(columns.unread.data(),
                                            std::min(columns.unread.size(), kMostListed));
  columns.needs.push_back(fmt::format(
      "there is no column {}{}: say what the columns hold, by name or letter, as in {}",
      fmt::join(missing, " or "),
      unread.empty() ? "" : fmt::format(" (not understood: {})", fmt::join(unread, ", ")),
      settings.spell("columns", "A=stretch_1,B=P1_kPa")));
  if (!is_absent(columns.amounts) || columns.loads[0].empty()) return;
  if (const HeaderCell* const held = find_held_column(block, columns.loads[0][0])) {
    columns.needs.back() += fmt::format(
        "; '{}' stays level while the load falls, so these seem to be ramp-and-hold data, which "
        "are not elastic",
        excerpt(held->name));
  }
}

std::string BlockReader::place() const {
  return fmt::format("{}, {}", block.sheet->place(), block.range());
}

void BlockReader::require_stated() const {
  if (!columns.needs.empty())
    throw InputError(place(), fmt::format("{}", fmt::join(columns.needs, "; ")));
}

bool BlockReader::is_called_compression(std::string_view test) const {
  const std::string words = plain_name(fmt::format("{} {}", test, fmt::join(names_, " ")));
  return words.find("compress") != std::string::npos && words.find("tens") == std::string::npos &&
         words.find("compressible") == std::string::npos;
}

std::string_view BlockReader::label(std::size_t row, std::size_t column,
                                    std::string_view what) const {
  const Cell cell = block.sheet->at(row, column);
  if (!cell.is_empty() && cell.kind != Cell::Kind::kError && cell.kind != Cell::Kind::kFormula)
    return cell.text;
  throw InputError(block.sheet->place(row, column),
                   fmt::format("{} is {}", what,
                               cell.is_empty() ? "empty" : "a formula without a usable result"),
                   "fill it in on every row, and remove rows that are not load steps");
}

std::string_view BlockReader::sample(std::size_t row) const {
  return columns.sample ? label(row, *columns.sample, "sample") : settings.sample;
}

std::string BlockReader::test(std::size_t row) const {
  if (columns.test) return std::string(label(row, *columns.test, "test"));
  if (!settings.test.empty()) return settings.test;
  if (name.empty()) return std::string(mode(row).name);
  return modes_.size() > 1 ? fmt::format("{}, {}", name, mode(row).name) : name;
}

const mechanics::Mode& BlockReader::mode(std::size_t row) const {
  return modes_.size() == 1 ? *modes_[0] : row_mode(row);
}

const mechanics::Mode& BlockReader::row_mode(std::size_t row) const {
  const std::string_view text = label(row, *columns.mode, "mode");
  const mechanics::Mode* const known = spelled_mode(text);
  return known != nullptr ? *known : mode_named(text, block.sheet->place(row, *columns.mode));
}

}  // namespace auricle::io
