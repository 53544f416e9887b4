#pragma once

#include <map>

#include "io/table/block_reader.hpp"

namespace auricle::io {

/// The rows of blocks as one table, with a law's answers in the blocks' own measures and units.
class AnswerTable {
 public:
  /// With several blocks, rows are given their sample, test and mode.
  explicit AnswerTable(std::span<const BlockReader> readers);

  /// Starts a row as a copy. The rows of one block must follow each other.
  void copy_row(const BlockReader& reader, std::size_t row);

  /// Writes into that row first Piola stresses in kPa, or stretches and shear, adding columns as
  /// needed. Components that the mode does not drive replace only what the row has.
  void set_stresses(const mechanics::Loading& loading,
                    const std::function<double(int component)>& stress);
  void set_amounts(const mechanics::Mode& mode, const mechanics::Components& amounts);

  /// UTF-8, with the header on its first line.
  [[nodiscard]] std::string text() const;

  /// Those of the first block.
  char separator;
  char decimal_mark;

 private:
  /// The place of the column with this name, which is added if need be.
  [[nodiscard]] std::size_t column_named(const std::string& name, int repeat = 0);
  [[nodiscard]] std::string& cell(std::size_t place);
  [[nodiscard]] std::string& cell(const Column& column) { return cell(places_.at(column.index)); }
  [[nodiscard]] std::string written(double value) const;

  bool adds_labels_;
  const BlockReader* reader_ = nullptr;
  std::map<std::size_t, std::size_t> places_;  ///< Of its columns.
  std::map<std::pair<std::string, int>, std::size_t> named_;
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace auricle::io
