#pragma once

#include <span>
#include <vector>

#include "io/files.hpp"
#include "io/table/number.hpp"

namespace auricle::io {

/// A file of cells between commas, semicolons, tabs, bars or spaces, in any encoding. It keeps the
/// text and nothing for each row.
class DelimitedText {
 public:
  /// Whole rows of the text.
  struct Part {
    std::string_view text;
    std::size_t line = 1;  ///< Of the first.
  };
  struct Row {
    std::size_t line = 0;
    /// Trimmed, without the empty ones at the end. They last until the next row.
    std::span<const std::string_view> cells;
    /// For each cell that is a number with the file's decimal mark. It may be NaN or infinite.
    std::span<const std::optional<double>> numbers;
    Part onwards;  ///< This row and those after it.
  };
  /// Returns whether to go on.
  using TakeRow = std::function<bool(const Row&)>;

  /// Takes the separator and decimal mark under which the file's start holds the most numbers.
  DelimitedText(const Path& path, std::size_t most_bytes);
  /// Reads no more than that start, so its last row may be cut short.
  [[nodiscard]] static DelimitedText start_of(const Path& path);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] char decimal_mark() const { return marks_.mark(); }
  /// Whether that mark could as well separate thousands, since every number is like 1,234 or 12.
  [[nodiscard]] bool is_mark_in_doubt() const;

  /// Calls `take` for each row that holds anything. Refuses a quotation mark that is not closed.
  void for_each_row(const TakeRow& take) const { for_each_row({text_}, take); }
  void for_each_row(const Part& part, const TakeRow& take) const;

  /// Cuts `whole` into parts of about so many bytes, which threads may read at once. It stays one
  /// if it has a quotation mark, since a cell may then go on over several lines.
  [[nodiscard]] static std::vector<Part> parts(const Part& whole, std::size_t bytes);

 private:
  DelimitedText(std::string source, std::string text, bool is_whole);

  std::string source_;
  std::string text_;
  bool is_whole_;
  char separator_ = ',';
  MarkTally marks_;
};

/// `DelimitedText::for_each_row` for UTF-8 that Auricle wrote with this separator and decimal mark.
void for_each_written_row(std::string_view text, char separator, char mark,
                          const DelimitedText::TakeRow& take);

/// Quotes the cell if need be. Text that a spreadsheet would run as a formula gets an apostrophe
/// before it.
void append_cell(std::string& text, std::string_view cell, char separator);

}  // namespace auricle::io
