#pragma once

#include <map>

#include "io/table/block_reader.hpp"

namespace auricle::io {

/// The rows of blocks as one table, with a law's answers in the blocks' own measures and units.
class AnswerTable {
 public:
  /// With several blocks, rows are given their sample, test and mode.
  explicit AnswerTable(std::span<const BlockReader> readers);

  /// Adds a copy of a row, with first Piola stresses in kPa, or with stretches and shear, in new
  /// columns if need be. Components that the mode does not drive replace only what the row has. The
  /// rows of one block must follow each other.
  void add_stresses(const BlockReader& reader, std::size_t row, const mechanics::Loading& loading,
                    const mechanics::Components& stresses);
  void add_amounts(const BlockReader& reader, std::size_t row, const mechanics::Mode& mode,
                   const mechanics::Components& amounts);

  /// UTF-8, with the header on its first line.
  [[nodiscard]] std::string text() &&;

  /// Those of the first block.
  char separator;
  char decimal_mark;

 private:
  /// A cell of the row at hand.
  struct Entry {
    std::string_view text;
    bool is_number = false;
    std::optional<double> answer;
  };

  /// The place of the column with this name, which is added if need be.
  [[nodiscard]] std::size_t column_named(const std::string& name, int repeat = 0);
  [[nodiscard]] Entry& entry(const std::string& name);
  [[nodiscard]] Entry& entry(const Column& column) { return row_[places_.at(column.index)]; }
  void place_columns(const BlockReader& reader);
  void start_row(const BlockReader& reader, std::size_t row);
  void finish_row();

  bool adds_labels_;
  const BlockReader* reader_ = nullptr;
  std::map<std::size_t, std::size_t> places_;  ///< Of its columns.
  std::map<std::pair<std::string, int>, std::size_t> named_;
  std::vector<std::string> header_;
  std::vector<Entry> row_;
  std::string test_;  ///< The name that the row's entry points to.

  /// Where a row ends in `body_`, and how many columns there were by then.
  struct RowEnd {
    std::size_t offset;
    std::size_t width;
  };
  std::string body_;
  std::vector<RowEnd> ends_;
};

}  // namespace auricle::io
