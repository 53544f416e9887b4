#pragma once

#include <map>

#include "io/table/sheet.hpp"

namespace auricle::io {

/// What FreeXL does not tell of a sheet. It gives formulas and errors as empty cells.
struct XlsExtras {
  bool is_hidden = false;
  std::size_t hidden_rows = 0;
  /// By row and column, from 0: formulas' results, errors, and the kind of each percentage.
  std::map<std::pair<unsigned, unsigned>, Cell> cells;
  std::vector<CellRange> merged;
};

/// One for each sheet. Refuses sheets that claim more cells than the limit, for which FreeXL would
/// allocate.
[[nodiscard]] std::vector<XlsExtras> read_xls_extras(const Path& path);

}  // namespace auricle::io
