#pragma once

#include <span>

#include "io/files.hpp"
#include "io/table/number.hpp"

namespace auricle::io {

/// A file of cells between commas, semicolons, tabs, bars or spaces, in any encoding. It keeps the
/// text and nothing for each row.
class DelimitedText {
 public:
  struct Row {
    std::size_t line = 0;
    /// Trimmed, without the empty ones at the end. They last until the next row.
    std::span<const std::string_view> cells;
  };

  /// Takes the separator and decimal mark under which the file's start holds the most numbers.
  DelimitedText(const Path& path, std::size_t most_bytes);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] char decimal_mark() const { return marks_.mark(); }
  /// Whether that mark could as well separate thousands, since every number is like 1,234 or 12.
  [[nodiscard]] bool is_mark_in_doubt() const;

  /// Calls `take` for each row that holds anything, until it returns false. Refuses a quotation
  /// mark that is not closed.
  void for_each_row(const std::function<bool(const Row&)>& take) const;

  /// Nothing unless the cell is a number with the file's decimal mark. It may be NaN or infinite.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const {
    return parse_decimal(cell, decimal_mark());
  }

 private:
  std::string source_;
  std::string text_;
  char separator_ = ',';
  MarkTally marks_;
};

/// Appends a row. Text that a spreadsheet would run as a formula gets an apostrophe before it.
void append_delimited(std::string& text, std::span<const std::string> cells, char separator);

}  // namespace auricle::io
