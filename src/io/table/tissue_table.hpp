#pragma once

#include <map>

#include "io/table/block_reader.hpp"
#include "io/table/manifest.hpp"

namespace auricle::io {

/// The blocks of tissue tests in text files and workbooks, or in those that manifests list.
class TissueTables {
 public:
  /// Refuses what is wrong, but leaves what is merely not stated to each block's `needs`.
  TissueTables(std::span<const Path> files, const TableLayout& layout);
  TissueTables(const TissueTables&) = delete;
  TissueTables& operator=(const TissueTables&) = delete;

  std::vector<BlockReader> blocks;
  /// Every file that was read.
  std::vector<Path> inputs;
  /// What was passed over that is plainly not data, and what may be.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  struct SheetSummary {
    std::string file;
    std::string name;
    std::size_t rows;
    bool is_hidden;
  };
  [[nodiscard]] std::vector<SheetSummary> sheets() const;

 private:
  void add_source(const TableSource& source);
  [[nodiscard]] std::vector<const Sheet*> choose_sheets(const TableSource& source);
  void add_blocks(FoundBlocks found, const TableSettings& settings, bool is_only_sheet);
  void name_blocks();

  /// By file. The blocks point into them.
  std::map<Path, std::vector<Sheet>> sheets_;
};

/// Such as "stretch: lambda_x; Cauchy stress: sigma_x [MPa]; not read: time".
[[nodiscard]] std::string describe_columns(const Columns& columns);

}  // namespace auricle::io
