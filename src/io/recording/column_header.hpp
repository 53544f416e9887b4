#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/table/delimited.hpp"

namespace auricle::io {

struct ColumnTitle {
  std::string name;
  std::string unit;
  std::string fault;  ///< Why the column is not one of numbers.
};

/// What stands above the samples of a table.
struct ColumnHeader {
  std::vector<ColumnTitle> titles;
  /// The first cells of its rows, which may recur among the samples.
  std::vector<std::string> first_cells;
  DelimitedText::Part samples;  ///< The rest of the text.
};

/// The last row of text above the numbers has the titles, unless it gives their units. Refuses a
/// table without both titles and numbers.
[[nodiscard]] ColumnHeader find_column_header(const DelimitedText& text, const Path& path);

/// A row that starts with #, unless that is a spreadsheet's #N/A or #DIV/0!.
[[nodiscard]] bool is_comment_row(const DelimitedText::Row& row);

[[nodiscard]] inline std::size_t numbers_in_row(const DelimitedText::Row& row) {
  return std::ranges::count_if(row.numbers, [](const auto& number) { return number.has_value(); });
}

}  // namespace auricle::io
