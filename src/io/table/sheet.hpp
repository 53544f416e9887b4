#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "io/files.hpp"

namespace auricle::io {

inline constexpr std::size_t kMostTableBytes = 200'000'000;
inline constexpr std::size_t kMostTableRows = 1'048'576;
inline constexpr std::size_t kMostTableColumns = 2'000;
/// In a file, counting the empty ones to the left of a filled one.
inline constexpr std::size_t kMostTableCells = 20'000'000;

struct Cell {
  enum class Kind : std::uint8_t {
    kEmpty,
    kNumber,
    kPercent,  ///< Shown as 5%. Its value is 0.05.
    kText,
    kDate,
    kError,
    kFormula,  ///< Saved without its result.
  };

  Kind kind = Kind::kEmpty;
  std::string_view text;
  double value = 0;

  [[nodiscard]] bool is_empty() const { return kind == Kind::kEmpty; }
  [[nodiscard]] bool is_number() const { return kind == Kind::kNumber || kind == Kind::kPercent; }
  [[nodiscard]] bool is_text() const { return kind == Kind::kText; }
};

/// Lines count from 1 and columns from 0. Both ends belong to the range.
struct CellRange {
  std::size_t top = 1;
  std::size_t left = 0;
  std::size_t bottom = SIZE_MAX;
  std::size_t right = SIZE_MAX - 1;
};

/// "A6:C30", "A6:C", "A:C" or "6:30".
[[nodiscard]] std::optional<CellRange> parse_range(std::string_view text);
/// The column that a name such as "AB" or "AB12" starts with. The letters are removed.
[[nodiscard]] std::optional<std::size_t> take_column_letters(std::string_view& text);
[[nodiscard]] std::string column_letters(std::size_t column);

/// The cells of a text file, or of one sheet of a workbook. Blank rows are not kept, so a row's
/// index is not its line.
class Sheet {
 public:
  std::string file;
  std::string name;  ///< Empty for a text file.
  bool is_hidden = false;
  std::size_t hidden_rows = 0;
  /// Of a text file.
  char separator = ',';
  char decimal_mark = '.';
  /// Whether the mark of the numbers that are written as text could as well separate thousands.
  bool is_mark_in_doubt = false;

  [[nodiscard]] bool is_text_file() const { return name.empty(); }
  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  [[nodiscard]] std::size_t line(std::size_t row) const { return rows_[row].line; }
  /// The first row on this line or below it.
  [[nodiscard]] std::size_t row_from(std::size_t line) const;
  [[nodiscard]] std::size_t width(std::size_t row) const { return rows_[row].width; }
  [[nodiscard]] Cell at(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const Slot& slot = slots_[rows_[row].start + column];
    return {slot.kind, text_of(slot), slot.value};
  }

  /// "file" or "file: sheet 'name'".
  [[nodiscard]] std::string place() const;
  /// "file:7" or "file: sheet 'name', row 7".
  [[nodiscard]] std::string place(std::size_t row) const;
  /// "file:7:2" or "file: sheet 'name', cell B7".
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;

  /// Cells must come in reading order. Refuses one that is past a limit.
  void add(std::size_t line, std::size_t column, const Cell& cell);
  /// Keeps a file's text, so that cells which lie in it need no copy, and makes room for them.
  void hold(std::shared_ptr<const void> owner, std::string_view text);
  /// Makes the limits count what the file's earlier sheet holds too.
  void count_on_from(const Sheet& earlier);
  /// Turns text that spells a number with this decimal mark into that number.
  void read_numbers_in_text(char mark);
  /// Copies the top cell of a merged range down its first column.
  void fill_down(const CellRange& merged);

 private:
  struct Slot {
    double value = 0;
    std::uint32_t offset = 0;
    std::uint16_t size = 0;
    Cell::Kind kind = Cell::Kind::kEmpty;
    bool is_held = false;  ///< Whether its text lies in `held_`, and not in `copies_`.
  };
  struct Row {
    std::uint32_t line;
    std::uint32_t start;
    std::uint32_t width;
  };

  [[nodiscard]] std::string_view text_of(const Slot& slot) const {
    return {(slot.is_held ? held_.data() : copies_.data()) + slot.offset, slot.size};
  }
  [[noreturn]] void refuse_over(std::size_t limit, std::string_view what) const;

  std::vector<Row> rows_;
  std::vector<Slot> slots_;
  std::shared_ptr<const void> owner_;
  std::string_view held_;
  std::string copies_;
  std::size_t earlier_cells_ = 0;
  std::size_t earlier_bytes_ = 0;
};

/// Reads delimited text, .xlsx or .xls, whatever the file's name.
[[nodiscard]] std::vector<Sheet> read_sheets(const Path& path);

}  // namespace auricle::io
