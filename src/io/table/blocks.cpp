#include "io/table/blocks.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "io/table/row_kinds.hpp"
#include "io/table/stated_columns.hpp"

namespace auricle::io {
namespace {

/// The columns from the header's first deformation or load to its last, or all if it has none.
CellRange reading_span(const Header& header) {
  CellRange span{.left = SIZE_MAX, .right = 0};
  for (const HeaderCell& cell : header.cells) {
    if (!cell.is_quantity()) continue;
    span.left = std::min(span.left, cell.column);
    span.right = std::max(span.right, cell.column);
  }
  return span.left == SIZE_MAX ? CellRange{} : span;
}

/// The rows of a sheet that a range takes in.
struct SheetPart {
  SheetPart(const Sheet& whole, const TableSettings& settings)
      : sheet(whole),
        range(settings.range.value_or(CellRange{})),
        begin(sheet.row_from(range.top)),
        end(range.bottom == SIZE_MAX ? sheet.row_count() : sheet.row_from(range.bottom + 1)) {}

  /// Those that the row, or the two below it, reach.
  [[nodiscard]] std::vector<std::size_t> columns_from(std::size_t row) const {
    std::size_t width = 0;
    for (std::size_t at = row; at < std::min(row + 3, end); ++at)
      width = std::max(width, sheet.width(at));
    std::vector<std::size_t> columns;
    for (std::size_t column = range.left; column < width && column <= range.right; ++column)
      columns.push_back(column);
    return columns;
  }

  const Sheet& sheet;
  CellRange range;
  std::size_t begin;
  std::size_t end;
};

/// The text below a block is no remark if it names the next one.
void yield_title(Block& block, const Block& next) {
  if (block.remarks.empty() || next.titles.empty()) return;
  const std::size_t row = block.remarks.back();
  const auto is_title = [&](const HeaderCell& cell) {
    return block.sheet->at(row, cell.column).text == next.titles.front();
  };
  if (count_numbers(*block.sheet, row, {}) == 0 &&
      std::ranges::any_of(block.header.cells, is_title))
    block.remarks.pop_back();
}

/// Walks down a sheet, and hands each row to the blocks that are open above it.
class BlockFinder {
 public:
  BlockFinder(const Sheet& sheet, const TableSettings& settings)
      : part_(sheet, settings), checks_alignment_(sheet.is_text_file() && !settings.range) {}

  FoundBlocks find(const Header* given) {
    if (given != nullptr) open_blocks(split_at_stated(part_.sheet, *given));
    for (std::size_t row = given != nullptr ? given->row : part_.begin; row < part_.end; ++row) {
      bool is_claimed = false;
      for (Open& open : open_)
        is_claimed |= open.has_row = row < open.start || has_reading(block(open), row);
      if (given == nullptr && may_be_header(row)) try_header(row);
      for (Open& open : open_) take(open, row);
      if (!is_claimed && count_numbers(part_.sheet, row, part_.range) > 1)
        found_.stray_rows.push_back(row);
    }
    std::erase_if(found_.blocks, [](const Block& one) { return one.rows.empty(); });
    for (Block& one : found_.blocks) {
      cut_footer(one);
      if (checks_alignment_) require_aligned(one, header_width_);
    }
    for (std::size_t next = 1; next < found_.blocks.size(); ++next)
      yield_title(found_.blocks[next - 1], found_.blocks[next]);
    return std::move(found_);
  }

 private:
  struct Open {
    std::size_t index;
    CellRange span;   ///< Of its readings.
    CellRange whole;  ///< Of all its columns.
    std::size_t start;
    bool has_row = true;  ///< Whether the current row is part of its header, or has its readings.
    bool follows_text = false;
  };

  Block& block(const Open& open) { return found_.blocks[open.index]; }

  [[nodiscard]] bool is_taken(std::size_t column) const {
    const auto next = std::ranges::upper_bound(open_, column, {},
                                               [](const Open& open) { return open.whole.left; });
    return next != open_.begin() && next[-1].has_row && column <= next[-1].whole.right;
  }

  [[nodiscard]] bool may_be_header(std::size_t row) const {
    for (std::size_t column = part_.range.left;
         column < part_.sheet.width(row) && column <= part_.range.right; ++column) {
      const Cell cell = part_.sheet.at(row, column);
      if (cell.is_text() && !is_taken(column) && read_heading(cell.text)) return true;
    }
    return false;
  }

  void try_header(std::size_t row) {
    std::vector<std::size_t> columns = part_.columns_from(row);
    std::erase_if(columns, [&](std::size_t column) { return is_taken(column); });
    Header header = read_header(part_.sheet, row, part_.end, columns);
    if (!header.is_whole() || count_numbers(part_.sheet, row, reading_span(header)) > 0) return;
    while (header.cells.back().name.empty()) header.cells.pop_back();
    open_blocks(split_side_by_side(header));
  }

  void open_blocks(const std::vector<Header>& headers) {
    for (const Header& header : headers) {
      const auto last = std::ranges::max(header.cells, {}, &HeaderCell::column).column;
      Open open{found_.blocks.size(),
                reading_span(header),
                {.left = header.cells[0].column, .right = last},
                header.row + header.depth};
      header_width_ = std::max(header_width_, last + 1);
      Block fresh{&part_.sheet, header, titles_above(part_.sheet, header.row, open.whole)};
      std::erase_if(open_, [&](const Open& old) {
        if (old.span.right < open.span.left || old.span.left > open.span.right) return false;
        if (is_repeat(fresh, block(old))) open.index = old.index;
        return true;
      });
      if (open.index == found_.blocks.size()) add(std::move(fresh));
      open_.insert(std::ranges::upper_bound(open_, open.whole.left, {},
                                            [](const Open& one) { return one.whole.left; }),
                   open);
    }
  }

  /// Whether rows that say which test they belong to merely go on under the same header.
  static bool is_repeat(const Block& fresh, const Block& old) {
    return names_its_tests(old) &&
           std::ranges::equal(fresh.header.cells, old.header.cells, {}, &HeaderCell::name,
                              &HeaderCell::name) &&
           fresh.header.cells[0].column == old.header.cells[0].column && fresh.titles.empty();
  }

  static bool names_its_tests(const Block& one) {
    return one.header.has(Quantity::kMode) || one.header.has(Quantity::kTest);
  }

  void add(Block fresh) {
    held_columns_ += fresh.header.cells.size();
    if (found_.blocks.size() == kMostBlocks || held_columns_ > 100 * kMostBlocks) {
      throw InputError(part_.sheet.place(), "there are too many blocks of numbers",
                       "put the tests in one table, with a column 'test'");
    }
    found_.blocks.push_back(std::move(fresh));
  }

  void take(Open& open, std::size_t row) {
    if (row < open.start || part_.sheet.width(row) <= open.whole.left) return;
    if (!open.has_row && !is_spoilt_step(block(open), row)) {
      const auto is_filled = [&](const HeaderCell& cell) {
        return cell.column <= open.span.right && cell.column >= open.whole.left &&
               part_.sheet.at(row, cell.column).is_text();
      };
      if (std::ranges::none_of(block(open).header.cells, is_filled)) return;
      block(open).remarks.push_back(row);
      open.follows_text = true;
      return;
    }
    if (std::exchange(open.follows_text, false) && !names_its_tests(block(open)) && open.has_row)
      retitle(open, row);
    block(open).rows.push_back(row);
  }

  /// Text between rows that do not name their test is the title of another test.
  void retitle(Open& open, std::size_t row) {
    Block fresh{&part_.sheet, block(open).header, titles_above(part_.sheet, row, open.whole)};
    const auto is_word = [&](const HeaderCell& cell) {
      return cell.is_quantity() && part_.sheet.at(row, cell.column).is_text();
    };
    if (std::ranges::any_of(fresh.header.cells, is_word)) return;
    if (block(open).rows.empty()) {
      // The first title stands below the header, which is no title itself.
      fresh.titles.resize(std::min(fresh.titles.size(), row - open.start));
      fresh.titles.insert(fresh.titles.end(), block(open).titles.begin(), block(open).titles.end());
    }
    open.index = found_.blocks.size();
    add(std::move(fresh));
  }

  SheetPart part_;
  bool checks_alignment_;
  std::vector<Open> open_;  ///< From left to right.
  std::size_t header_width_ = 0;
  std::size_t held_columns_ = 0;
  FoundBlocks found_;
};

/// The first of two rows in a row that have at least `least` numbers each.
std::optional<std::size_t> first_numbers(const SheetPart& part, std::size_t least) {
  const auto has_enough = [&](std::size_t row) {
    return count_numbers(part.sheet, row, part.range) >= least;
  };
  for (std::size_t row = part.begin; row < part.end; ++row) {
    if (!has_enough(row) || (row + 1 < part.end && !has_enough(row + 1))) continue;
    // Rows above that start with a number are load steps with a fault, not a header.
    while (row > part.begin && part.sheet.at(row - 1, part.range.left).is_number()) --row;
    return row;
  }
  return std::nullopt;
}

}  // namespace

std::string Block::range() const {
  const CellRange span = reading_span(header);
  return fmt::format(
      "{}{}:{}{}", column_letters(std::min(span.left, header.cells.back().column)),
      sheet->line(rows.front()),
      column_letters(span.right < kMostTableColumns ? span.right : header.cells.back().column),
      sheet->line(rows.back()));
}

FoundBlocks find_blocks(const Sheet& sheet, const TableSettings& settings) {
  return BlockFinder(sheet, settings).find(nullptr);
}

FoundBlocks blocks_under(const Sheet& sheet, const TableSettings& settings, const Header& header) {
  if (std::ranges::any_of(header.cells, &HeaderCell::is_quantity))
    return BlockFinder(sheet, settings).find(&header);
  // No column is understood, so the block serves only to say what is needed.
  const SheetPart part(sheet, settings);
  Block block{&sheet, header};
  for (std::size_t row = header.row + header.depth; row < part.end; ++row)
    block.rows.push_back(row);
  return {{block}};
}

std::optional<Header> first_header(const Sheet& sheet, const TableSettings& settings) {
  const SheetPart part(sheet, settings);
  std::optional<std::size_t> first = first_numbers(part, 2);
  if (!first) first = first_numbers(part, 1);
  if (!first) return std::nullopt;
  Header header{*first, 0};
  for (const std::size_t column : part.columns_from(*first)) header.cells.push_back({column});
  for (std::size_t depth = 1; depth <= 3 && *first >= part.begin + depth; ++depth) {
    Header above = read_header(sheet, *first - depth, *first, part.columns_from(*first - depth));
    // A lone cell above many columns is a title.
    const auto names = above.cells.size() - std::ranges::count(above.cells, "", &HeaderCell::top);
    if (above.depth == depth && (names > 1 || above.cells.size() == 1)) header = std::move(above);
  }
  return header;
}

}  // namespace auricle::io
