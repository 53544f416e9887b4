#include "io/table/answer_table.hpp"

#include <algorithm>
#include <charconv>

#include "io/table/delimited.hpp"

namespace auricle::io {
namespace {

std::string_view answer_digits(double value, std::array<char, 32>& digits) {
  constexpr int kDigits = 14;
  const auto [end, error] = std::to_chars(digits.begin(), digits.end(), value + 0.0,  // No -0.
                                          std::chars_format::general, kDigits);
  return {digits.begin(), end};
}

/// A number's last mark is its decimal one. Those before it separate thousands.
bool has_other_mark(std::string_view number, char mark) {
  const auto last =
      std::find_if(number.rbegin(), number.rend(), [](char c) { return c == '.' || c == ','; });
  return last != number.rend() && *last != mark;
}

std::string with_marks_swapped(std::string_view number) {
  std::string swapped(number);
  for (char& c : swapped) c = c == '.' ? ',' : c == ',' ? '.' : c;
  return swapped;
}

}  // namespace

AnswerTable::AnswerTable(std::span<const BlockReader> readers)
    : separator(readers[0].block.sheet->separator),
      decimal_mark(readers[0].block.sheet->decimal_mark),
      adds_labels_(readers.size() > 1) {
  if (separator == ' ') separator = '\t';
  constexpr std::size_t kUsualCellBytes = 16;
  std::size_t cells = 0;
  for (const BlockReader& reader : readers)
    cells += reader.block.rows.size() * reader.block.header.cells.size();
  body_.reserve(kUsualCellBytes * std::min(cells, kMostTableCells));
}

std::size_t AnswerTable::column_named(const std::string& name, int repeat) {
  const auto [known, is_new] = named_.try_emplace({name, repeat}, header_.size());
  if (is_new) {
    header_.push_back(name);
    row_.emplace_back();
  }
  return known->second;
}

AnswerTable::Entry& AnswerTable::entry(const std::string& name) { return row_[column_named(name)]; }

void AnswerTable::place_columns(const BlockReader& reader) {
  reader_ = &reader;
  places_.clear();
  const Columns& columns = reader.columns;
  std::map<std::string, int> repeats;
  for (const HeaderCell& head : reader.block.header.cells) {
    const bool is_label =
        head.column == columns.sample || head.column == columns.test || head.column == columns.mode;
    if (adds_labels_ && (is_label || head.name.empty())) continue;
    places_[head.column] = column_named(head.name, repeats[head.name]++);
  }
}

void AnswerTable::start_row(const BlockReader& reader, std::size_t row) {
  std::ranges::fill(row_, Entry{});
  if (adds_labels_) {
    if (!reader.sample(row).empty()) entry("sample").text = reader.sample(row);
    entry("test").text = test_ = reader.test(row);
    entry("mode").text = reader.mode(row).name;
  }
  if (reader_ != &reader) place_columns(reader);
  for (const auto& [column, place] : places_) {
    const Cell given = reader.block.sheet->at(row, column);
    row_[place] = {given.text, given.is_number()};
  }
}

void AnswerTable::finish_row() {
  for (const auto& [text, is_number, answer] : row_) {
    std::array<char, 32> digits;
    const std::string_view cell = answer ? answer_digits(*answer, digits) : text;
    if ((answer || is_number) && has_other_mark(cell, decimal_mark)) {
      append_cell(body_, with_marks_swapped(cell), separator);
    } else {
      append_cell(body_, cell, separator);
    }
    body_ += separator;
  }
  body_.back() = '\n';
  ends_.push_back({body_.size() - 1, row_.size()});
}

void AnswerTable::add_stresses(const BlockReader& reader, std::size_t row,
                               const mechanics::Loading& loading,
                               const mechanics::Components& stresses) {
  start_row(reader, row);
  const mechanics::Mode& mode = *loading.mode;
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    const std::vector<Column>& columns = reader.columns.loads[i];
    if (mode.drives(i) && columns.empty())
      entry(std::string(mechanics::kStressNames[i]) + "_kPa").answer = stresses[i];
    for (const Column& column : columns) {
      if (!mode.drives(i) && entry(column).text.empty()) continue;
      entry(column) = {};
      if (mode.measures(i))
        entry(column).answer = reader.load_cell(column, loading, i, stresses[i]);
    }
  }
  finish_row();
}

void AnswerTable::add_amounts(const BlockReader& reader, std::size_t row,
                              const mechanics::Mode& mode, const mechanics::Components& amounts) {
  start_row(reader, row);
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    const std::vector<Column>& columns = reader.columns.amounts[i];
    if (mode.drives(i) && columns.empty())
      entry(std::string(mechanics::kAmountNames[i])).answer = amounts[i];
    for (const Column& column : columns) {
      if (!mode.drives(i) && entry(column).text.empty()) continue;
      entry(column).answer = reader.amount_cell(column, mode, i, amounts[i]);
    }
  }
  finish_row();
}

std::string AnswerTable::text() && {
  std::string text;
  for (const std::string& name : header_) {
    append_cell(text, name, separator);
    text += &name == &header_.back() ? '\n' : separator;
  }
  if (ends_.empty() || ends_[0].width == header_.size()) return std::move(body_.insert(0, text));
  for (std::size_t start = 0; const auto [end, width] : ends_) {
    text.append(body_, start, end - start).append(header_.size() - width, separator) += '\n';
    start = end + 1;
  }
  return text;
}

}  // namespace auricle::io
