#pragma once

#include "io/table/layout.hpp"

namespace auricle::io {

/// A file of tables, and how to read it.
struct TableSource {
  Path file;
  TableSettings settings;
};

[[nodiscard]] bool is_manifest(const Path& path);

/// The files that a TOML manifest lists. `overrides` replace its settings.
[[nodiscard]] std::vector<TableSource> read_manifest(const Path& path,
                                                     const TableLayout& overrides);

}  // namespace auricle::io
