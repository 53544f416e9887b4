#include "io/table/row_kinds.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// Text that stands for a missing number.
bool is_missing_value(std::string_view text) {
  static const std::set<std::string> kMissing{"", "na", "nan", "inf", "null", "none", "?"};
  return kMissing.contains(plain_name(text)) || (text.starts_with('#') && text.ends_with('!'));
}

bool is_summary_word(std::string_view text) {
  static const std::set<std::string> kWords{"total", "totals", "sum", "mean", "average",
                                            "avg",   "median", "sd",  "std",  "stdev",
                                            "sem",   "min",    "max", "count"};
  return kWords.contains(plain_name(text));
}

bool names_a_mode(const Block& block, std::size_t row) {
  return std::ranges::any_of(block.header.cells, [&](const HeaderCell& column) {
    return column.holds(Quantity::kMode) &&
           spelled_mode(block.sheet->at(row, column.column).text) != nullptr;
  });
}

/// Whether the row starts with a word where a number belongs, or with one such as "Mean".
bool is_footer(const Block& block, std::size_t row, std::size_t above) {
  if (names_a_mode(block, row)) return false;
  for (const HeaderCell& column : block.header.cells) {
    const Cell cell = block.sheet->at(row, column.column);
    if (cell.is_empty()) continue;
    if (!cell.is_text() || is_missing_value(cell.text)) return false;
    if (column.is_quantity()) return cell.text.find_first_of("0123456789") > 1;
    const bool is_apart = block.sheet->line(row) > block.sheet->line(above) + 1;
    const Cell over = block.sheet->at(above, column.column);
    return (is_summary_word(cell.text) && cell.text != over.text) ||
           (!column.heading && over.is_number()) || (is_apart && !has_reading(block, row));
  }
  return false;
}

}  // namespace

std::size_t count_numbers(const Sheet& sheet, std::size_t row, const CellRange& range) {
  std::size_t count = 0;
  for (std::size_t column = range.left; column <= range.right && column < sheet.width(row);
       ++column) {
    count += sheet.at(row, column).is_number() ? 1 : 0;
  }
  return count;
}

bool has_reading(const Block& block, std::size_t row) {
  for (const HeaderCell& column : block.header.cells) {
    if (column.is_quantity() && block.sheet->at(row, column.column).is_number()) return true;
  }
  return false;
}

bool is_spoilt_step(const Block& block, std::size_t row) {
  if (block.sheet->at(row, 0).text.starts_with("# ")) return false;
  int filled = 0;
  int quantities = 0;
  for (const HeaderCell& column : block.header.cells) {
    const Cell cell = block.sheet->at(row, column.column);
    if (cell.is_empty() || !column.heading) continue;
    ++filled;
    if (!column.is_quantity()) continue;
    const bool looks_numeric =
        cell.text.find_first_not_of("0123456789+-., ") == std::string_view::npos &&
        cell.text.find_first_of("0123456789") != std::string_view::npos;
    const Unit* const unit = find_unit(cell.text);
    if (!cell.is_text() || looks_numeric || (unit != nullptr && !unit->plain.empty())) return true;
    if (cell.text.find_first_not_of("-=_") != std::string_view::npos) ++quantities;  // Not a rule.
  }
  return quantities > 1 || (filled > 1 && names_a_mode(block, row));
}

void cut_footer(Block& block) {
  std::vector<std::size_t>& rows = block.rows;
  while (rows.size() > 1 && is_footer(block, rows.back(), rows[rows.size() - 2])) {
    block.remarks.push_back(rows.back());
    rows.pop_back();
  }
  std::ranges::sort(block.remarks);
}

std::vector<std::string> titles_above(const Sheet& sheet, std::size_t row, const CellRange& range) {
  constexpr std::size_t kMostTitles = 4;
  std::vector<std::string> titles;
  for (std::size_t line = sheet.line(row); row-- > 0 && titles.size() < kMostTitles;) {
    // One blank line may stand below the nearest title, and none between titles.
    if (line - sheet.line(row) > (titles.empty() ? 2 : 1) || count_numbers(sheet, row, range) > 0)
      break;
    std::vector<std::string_view> words;
    for (std::size_t column = range.left; column <= range.right && column < sheet.width(row);
         ++column) {
      const std::string_view text = sheet.at(row, column).text;
      if (!text.empty() && (words.empty() || words.back() != text)) words.push_back(text);
    }
    if (words.empty()) continue;
    const std::string title = fmt::format("{}", fmt::join(words, " "));
    titles.emplace_back(trimmed(std::string_view(title).substr(title.starts_with('#') ? 1 : 0)));
    line = sheet.line(row);
  }
  return titles;
}

void require_aligned(const Block& block, std::size_t header_width) {
  const Sheet& sheet = *block.sheet;
  const bool is_spaced = sheet.separator == ' ';
  for (const std::size_t row : block.rows) {
    const Cell beyond = sheet.at(row, header_width);
    const bool is_shifted =
        is_spaced ? sheet.width(row) != header_width
                  : beyond.is_number() || (!beyond.is_empty() && sheet.separator == ',');
    if (!is_shifted) continue;
    throw InputError(sheet.place(row, std::min(header_width, sheet.width(row))),
                     fmt::format("the row has {} cells, but the {} {}", sheet.width(row),
                                 block.header.depth > 0 ? "header" : "first row", header_width),
                     is_spaced
                         ? "spaces do not show which cell is which, so save it with tabs or commas"
                         : "name every column, and quote cells that hold the separator");
  }
}

}  // namespace auricle::io
