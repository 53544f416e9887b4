#include "io/table/sheet.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "core/error.hpp"
#include "io/table/delimited.hpp"
#include "io/table/workbook.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// Reads one end of a range. What it does not name stays as it is.
bool parse_corner(std::string_view text, std::size_t& line, std::size_t& column) {
  if (text.empty()) return false;
  column = take_column_letters(text).value_or(column);
  const auto parsed = std::from_chars(text.begin(), text.end(), line);
  return text.empty() || (parsed.ec == std::errc() && parsed.ptr == text.end() && line > 0);
}

/// What a text spells. `number` is what it gives as it stands.
Cell spelled_cell(std::string_view text, std::optional<double> number, char mark) {
  const bool is_percent = text.ends_with('%');
  if (is_percent) number = parse_decimal(trimmed(text.substr(0, text.size() - 1)), mark);
  if (!number || !std::isfinite(*number)) return {Cell::Kind::kText, text};
  return is_percent ? Cell{Cell::Kind::kPercent, text, *number / 100}
                    : Cell{Cell::Kind::kNumber, text, *number};
}

Sheet read_text_sheet(const Path& path) {
  const auto owner = std::make_shared<const DelimitedText>(path, kMostTableBytes);
  const DelimitedText& text = *owner;
  Sheet sheet;
  sheet.file = path.string();
  sheet.hold(owner, text.text());
  sheet.separator = text.separator();
  sheet.decimal_mark = text.decimal_mark();
  sheet.is_mark_in_doubt = text.is_mark_in_doubt();
  text.for_each_row([&](const DelimitedText::Row& row) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string_view cell = row.cells[column];
      if (!cell.empty())
        sheet.add(row.line, column, spelled_cell(cell, row.numbers[column], sheet.decimal_mark));
    }
    return true;
  });
  return sheet;
}

/// Numbers that a workbook stores as text have the decimal mark of whoever typed them.
void read_typed_numbers(Sheet& sheet) {
  MarkTally marks;
  for (std::size_t row = 0; row < sheet.row_count(); ++row) {
    for (std::size_t column = 0; column < sheet.width(row); ++column) {
      if (const Cell cell = sheet.at(row, column); cell.is_text()) marks.add(cell.text);
    }
  }
  sheet.is_mark_in_doubt = marks.mark() == ',' && marks.may_group_thousands();
  sheet.read_numbers_in_text(marks.mark());
}

}  // namespace

std::optional<std::size_t> take_column_letters(std::string_view& text) {
  std::size_t number = 0;
  for (int count = 0; count < 3 && !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; ++count) {
    number = 26 * number + (text[0] - 'A' + 1);
    text.remove_prefix(1);
  }
  return number == 0 ? std::nullopt : std::optional(number - 1);
}

std::string column_letters(std::size_t column) {
  return (column < 26 ? "" : column_letters(column / 26 - 1)) +
         static_cast<char>('A' + column % 26);
}

std::optional<CellRange> parse_range(std::string_view text) {
  std::string capitals;
  for (const char c : text) {
    if (c != ' ' && c != '$')
      capitals += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  const std::size_t colon = capitals.find(':');
  CellRange range;
  const bool is_valid = colon != std::string::npos &&
                        parse_corner(capitals.substr(0, colon), range.top, range.left) &&
                        parse_corner(capitals.substr(colon + 1), range.bottom, range.right);
  if (!is_valid || range.top > range.bottom || range.left > range.right) return std::nullopt;
  return range;
}

std::size_t Sheet::row_from(std::size_t line) const {
  return std::ranges::partition_point(rows_, [&](const Row& row) { return row.line < line; }) -
         rows_.begin();
}

std::string Sheet::place() const {
  return is_text_file() ? file : fmt::format("{}: sheet '{}'", file, excerpt(name));
}

std::string Sheet::place(std::size_t row) const {
  return fmt::format("{}{}{}", place(), is_text_file() ? ":" : ", row ", line(row));
}

std::string Sheet::place(std::size_t row, std::size_t column) const {
  if (is_text_file()) return fmt::format("{}:{}", place(row), column + 1);
  return fmt::format("{}, cell {}{}", place(), column_letters(column), line(row));
}

void Sheet::refuse_over(std::size_t limit, std::string_view what) const {
  throw InputError(place(), fmt::format("there are more than {} {}", limit, what), "thin it out");
}

void Sheet::add(std::size_t line, std::size_t column, const Cell& cell) {
  const bool is_new_row = rows_.empty() || rows_.back().line != line;
  // An empty cell gets a slot all the same, since it may lie in a merged range.
  if (cell.is_empty() && (is_new_row || column > rows_.back().width || column >= kMostTableColumns))
    return;
  if (is_new_row ? line > UINT32_MAX || (!rows_.empty() && line < rows_.back().line)
                 : column < rows_.back().width) {
    throw InputError(place(), "the file is damaged: its cells are out of order", "save it again");
  }
  if (is_new_row) {
    rows_.push_back(
        {static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(slots_.size()), 0});
  }
  const std::string_view text = cell.text.substr(0, UINT16_MAX);
  if (rows_.size() > kMostTableRows) refuse_over(kMostTableRows, "rows");
  if (column >= kMostTableColumns) refuse_over(kMostTableColumns, "columns");
  if (earlier_cells_ + rows_.back().start + column >= kMostTableCells)
    refuse_over(kMostTableCells, "cells");
  if (earlier_bytes_ + copies_.size() + text.size() > kMostTableBytes)
    refuse_over(kMostTableBytes, "bytes of text");
  if (column > rows_.back().width) slots_.resize(rows_.back().start + column);
  const bool is_held = std::less_equal{}(held_.data(), text.data()) &&
                       std::less{}(text.data(), held_.data() + held_.size());
  Slot& slot = slots_.emplace_back();
  slot = {cell.value,
          static_cast<std::uint32_t>(is_held ? text.data() - held_.data() : std::ssize(copies_)),
          static_cast<std::uint16_t>(text.size()), cell.kind, is_held};
  rows_.back().width = static_cast<std::uint32_t>(column + 1);
  if (!is_held) copies_ += text;
}

void Sheet::hold(std::shared_ptr<const void> owner, std::string_view text) {
  owner_ = std::move(owner);
  held_ = text;
  slots_.reserve(std::min(text.size() / 4, kMostTableCells));
  rows_.reserve(std::min(text.size() / 8, kMostTableRows));
}

void Sheet::count_on_from(const Sheet& earlier) {
  earlier_cells_ = earlier.earlier_cells_ + earlier.slots_.size();
  earlier_bytes_ = earlier.earlier_bytes_ + earlier.copies_.size();
}

void Sheet::read_numbers_in_text(char mark) {
  for (Slot& slot : slots_) {
    if (slot.kind != Cell::Kind::kText) continue;
    const std::string_view text = text_of(slot);
    const Cell cell = spelled_cell(text, parse_decimal(text, mark), mark);
    slot.kind = cell.kind;
    slot.value = cell.value;
  }
}

void Sheet::fill_down(const CellRange& merged) {
  const std::size_t top = row_from(merged.top);
  if (top == row_count() || line(top) != merged.top || at(top, merged.left).is_empty()) return;
  for (std::size_t row = top + 1; row < row_count() && line(row) <= merged.bottom; ++row) {
    if (merged.left >= width(row) || !at(row, merged.left).is_empty()) return;
    slots_[rows_[row].start + merged.left] = slots_[rows_[top].start + merged.left];
  }
}

std::vector<Sheet> read_sheets(const Path& path) {
  require_file_within(path, kMostTableBytes);
  std::string signature(4, '\0');
  std::ifstream(path, std::ios::binary).read(signature.data(), std::ssize(signature));
  const bool is_zip = signature == "PK\3\4";
  std::vector<Sheet> sheets;
  if (is_zip || signature == "\xd0\xcf\x11\xe0") {
    sheets = is_zip ? read_xlsx(path) : read_xls(path);
    std::ranges::for_each(sheets, read_typed_numbers);
  } else {
    sheets.push_back(read_text_sheet(path));
  }
  return sheets;
}

}  // namespace auricle::io
