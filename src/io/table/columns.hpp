#pragma once

#include "io/table/column.hpp"

namespace auricle::io {

/// What a block's columns hold.
struct Columns {
  std::optional<std::size_t> sample;
  std::optional<std::size_t> test;
  std::optional<std::size_t> mode;
  /// A component may have several columns, since tests may be given in different measures.
  std::array<std::vector<Column>, mechanics::kComponentCount> amounts;
  std::array<std::vector<Column>, mechanics::kComponentCount> loads;
  std::vector<std::string> unread;
  /// What the user has yet to state, each as "what is missing: what to add".
  std::vector<std::string> needs;
  std::vector<std::string> warnings;
};

/// The columns that name the sample, the test and the mode.
[[nodiscard]] Columns read_label_columns(const Block& block, const TableSettings& settings);

/// Adds the columns that serve `modes`, which is empty if the mode is not known.
void read_quantity_columns(const Block& block, const TableSettings& settings,
                           std::span<const mechanics::Mode* const> modes, Columns& columns);

}  // namespace auricle::io
