#pragma once

#include "io/table/layout.hpp"

namespace auricle::io {

struct HeaderCell {
  std::size_t column = 0;
  std::string top;   ///< The text in the row of names.
  std::string name;  ///< With what the rows below add, such as "Stress (x) (kPa)".
  std::optional<Heading> heading;
  /// If the heading is the user's, its place in their list.
  std::optional<std::size_t> stated_at;
  bool is_negated = false;

  [[nodiscard]] bool is_stated() const { return stated_at.has_value(); }
  [[nodiscard]] bool is_quantity() const { return heading && !heading->is_label(); }
  [[nodiscard]] bool holds(Quantity quantity) const {
    return heading && heading->quantity == quantity;
  }
};

/// A row of column names, and up to two rows of axes and units below it.
struct Header {
  std::size_t row = 0;
  std::size_t depth = 0;  ///< 0 for numbers without a header.
  std::vector<HeaderCell> cells;

  [[nodiscard]] bool has(Quantity quantity) const;
  /// Whether it has a deformation and a load, or either and the mode.
  [[nodiscard]] bool is_whole() const;
};

/// Reads these columns of the row as a header. Rows from `end` on are not part of it.
[[nodiscard]] Header read_header(const Sheet& sheet, std::size_t row, std::size_t end,
                                 std::span<const std::size_t> columns);

/// One header for each of the tests that stand side by side under this one.
[[nodiscard]] std::vector<Header> split_side_by_side(const Header& header);

}  // namespace auricle::io
