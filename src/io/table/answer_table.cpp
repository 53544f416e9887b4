#include "io/table/answer_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/table/delimited.hpp"

namespace auricle::io {

AnswerTable::AnswerTable(std::span<const BlockReader> readers)
    : separator(readers[0].block.sheet->separator),
      decimal_mark(readers[0].block.sheet->decimal_mark),
      adds_labels_(readers.size() > 1) {
  if (separator == ' ') separator = '\t';
}

std::size_t AnswerTable::column_named(const std::string& name, int repeat) {
  const auto [known, is_new] = named_.try_emplace({name, repeat}, header_.size());
  if (is_new) header_.push_back(name);
  return known->second;
}

std::string& AnswerTable::cell(std::size_t place) {
  std::vector<std::string>& row = rows_.back();
  if (row.size() <= place) row.resize(header_.size());
  return row[place];
}

std::string AnswerTable::written(double value) const {
  std::string text = fmt::format("{:.14g}", value + 0.0);
  std::ranges::replace(text, '.', decimal_mark);
  return text;
}

void AnswerTable::copy_row(const BlockReader& reader, std::size_t row) {
  rows_.emplace_back();
  const Columns& columns = reader.columns;
  const bool is_new_block = std::exchange(reader_, &reader) != &reader;
  if (adds_labels_) {
    if (!reader.sample(row).empty()) cell(column_named("sample")) = reader.sample(row);
    cell(column_named("test")) = reader.test(row);
    cell(column_named("mode")) = reader.mode(row).name;
  }
  if (is_new_block) {
    places_.clear();
    std::map<std::string, int> repeats;
    for (const HeaderCell& head : reader.block.header.cells) {
      const bool is_label = head.column == columns.sample || head.column == columns.test ||
                            head.column == columns.mode;
      if (adds_labels_ && (is_label || head.name.empty())) continue;
      places_[head.column] = column_named(head.name, repeats[head.name]++);
    }
  }
  for (const auto& [column, place] : places_) {
    const Cell given = reader.block.sheet->at(row, column);
    std::string& text = cell(place) = given.text;
    if (given.is_number())
      std::ranges::replace(text, decimal_mark == '.' ? ',' : '.', decimal_mark);
  }
}

void AnswerTable::set_stresses(const mechanics::Loading& loading,
                               const std::function<double(int component)>& stress) {
  const mechanics::Mode& mode = *loading.mode;
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    const std::vector<Column>& columns = reader_->columns.loads[i];
    if (mode.drives(i) && columns.empty()) {
      cell(column_named(fmt::format("{}_kPa", mechanics::kStressNames[i]))) = written(stress(i));
    }
    for (const Column& column : columns) {
      if (!mode.drives(i) && cell(column).empty()) continue;
      cell(column) =
          mode.measures(i) ? written(reader_->load_cell(column, loading, i, stress(i))) : "";
    }
  }
}

void AnswerTable::set_amounts(const mechanics::Mode& mode, const mechanics::Components& amounts) {
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    const std::vector<Column>& columns = reader_->columns.amounts[i];
    if (mode.drives(i) && columns.empty()) {
      cell(column_named(std::string(mechanics::kAmountNames[i]))) = written(amounts[i]);
    }
    for (const Column& column : columns) {
      if (!mode.drives(i) && cell(column).empty()) continue;
      cell(column) = written(reader_->amount_cell(column, mode, i, amounts[i]));
    }
  }
}

std::string AnswerTable::text() const {
  std::string text;
  append_delimited(text, header_, separator);
  for (const std::vector<std::string>& row : rows_) {
    append_delimited(text, row, separator);
    text.insert(text.size() - 1, header_.size() - row.size(), separator);
  }
  return text;
}

}  // namespace auricle::io
