#pragma once

#include <optional>
#include <vector>

#include "io/table/text.hpp"

namespace auricle::io {

/// A table of text under a header, as a file held it.
struct Table {
  struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;  ///< Trimmed, and as many as the header has.
  };

  std::string source;
  Row header;
  std::vector<Row> rows;
  char separator = ',';
  bool decimal_comma = false;

  /// "file:line:column"
  [[nodiscard]] std::string place(const Row& row, std::size_t column) const;

  /// Nothing for an empty cell. Throws an `InputError` for any other that is no finite number.
  [[nodiscard]] std::optional<double> number(const Row& row, std::size_t column) const;

  /// The cell for a number, with the table's decimal mark.
  [[nodiscard]] std::string cell(double value) const;

  /// Adds an empty column, and returns its index.
  std::size_t add_column(const std::string& name);
};

inline constexpr std::size_t kMostTableBytes = 200'000'000;
inline constexpr std::size_t kMostTableRows = 1'000'000;
inline constexpr std::size_t kMostTableColumns = 100;

/// Reads delimited text in any encoding. The header is the first row with a cell whose plain name
/// is `key`. Rows above it, blank rows, # comments and repeats of it are passed over.
[[nodiscard]] Table read_csv(const Path& path, std::string_view key);

/// In UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe before it.
void write_csv(const Path& path, const Table& table);

}  // namespace auricle::io
