#include "io/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"

namespace auricle::io {
namespace {

std::string_view without_brackets(std::string_view text) {
  const bool has_them = text.size() > 1 && (text[0] == '(' || text[0] == '[') &&
                        (text.back() == ')' || text.back() == ']');
  return has_them ? text.substr(1, text.size() - 2) : text;
}

/// Whether the row goes on with the header above it, giving units or axes.
bool continues_header(const Sheet& sheet, std::size_t row, const Header& header) {
  int understood = 0;
  int others = 0;
  bool has_ones = false;
  bool has_real_unit = false;
  for (const HeaderCell& above : header.cells) {
    const Cell cell = sheet.at(row, above.column);
    if (cell.is_empty() || cell.text == above.top) continue;
    if (above.holds(Quantity::kMode) && spelled_mode(cell.text) != nullptr) return false;
    if (above.heading && above.heading->is_label() && cell.is_text()) continue;
    if (!cell.is_text()) {
      if (cell.text != "1") return false;
      has_ones = true;  // The unit of a ratio.
      continue;
    }
    const Unit* const unit = find_unit(cell.text);
    has_real_unit |= unit != nullptr && unit->dimension != Dimension::kRatio;
    const bool fits = unit != nullptr || axis_component(plain_name(cell.text)) ||
                      without_brackets(cell.text) != cell.text || cell.text == "s";
    ++(fits ? understood : others);
  }
  return understood > 0 && (has_real_unit || (understood >= others && !has_ones));
}

void extend_header(const Sheet& sheet, std::size_t row, Header& header) {
  std::string spanning;
  for (HeaderCell& cell : header.cells) {
    const Cell below = sheet.at(row, cell.column);
    // A name that is merged over several columns stands in the first of them.
    if (cell.name.empty() && below.is_text()) cell.name = spanning;
    spanning = cell.name;
    if (!below.is_text() || below.text == cell.top) continue;
    // A dash below a name with a unit of its own only fills the cell.
    const Unit* const own = find_unit(unit_ending(cell.name));
    if (plain_name(below.text).empty() && own->dimension != Dimension::kRatio) continue;
    cell.name = fmt::format("{} ({})", cell.name, without_brackets(below.text));
  }
}

/// Whether `cell` starts another test beside the one that `group` heads.
bool starts_another_test(const Header& group, const HeaderCell& cell, bool follows_gap) {
  const auto is_same = [&](const HeaderCell& other) {
    return other.heading == cell.heading &&
           (cell.is_quantity() || plain_name(other.name) == plain_name(cell.name));
  };
  if (std::ranges::any_of(group.cells, is_same)) return true;
  if (!cell.is_quantity() || !group.is_whole()) return false;
  const auto is_shear = [](const HeaderCell& one) {
    return one.heading && one.heading->component == mechanics::kShear;
  };
  return follows_gap || is_shear(cell) != std::ranges::any_of(group.cells, is_shear);
}

/// Takes from a group's end the columns, such as a time, that lead the next test: those after an
/// empty column, or else those named like the ones that lead its own.
std::vector<HeaderCell> take_next_lead(std::vector<HeaderCell>& cells) {
  const auto is_unknown = [](const HeaderCell& cell) {
    return !cell.heading && !cell.name.empty();
  };
  const auto own_end = std::ranges::find_if_not(cells, is_unknown);
  auto first = std::find_if_not(cells.rbegin(), cells.rend(), is_unknown).base();
  while (first != cells.end() && !first[-1].name.empty() &&
         std::ranges::find(cells.begin(), own_end, first->name, &HeaderCell::name) == own_end)
    ++first;
  std::vector<HeaderCell> lead(first, cells.end());
  cells.erase(first, cells.end());
  return lead;
}

/// The groups that begin where a heading comes again. With `at_gaps`, also those that begin after
/// an empty column or where shear meets stretch.
std::vector<Header> split_header(const Header& header, bool at_gaps) {
  std::vector<Header> groups{{header.row, header.depth}};
  bool follows_gap = false;
  for (const HeaderCell& cell : header.cells) {
    if (cell.heading) {
      Header& last = groups.back();
      const bool repeats = std::ranges::count(last.cells, cell.heading, &HeaderCell::heading) > 0;
      if ((at_gaps || repeats) && starts_another_test(last, cell, follows_gap))
        groups.push_back({header.row, header.depth, take_next_lead(last.cells)});
      follows_gap = false;
    }
    follows_gap |= cell.name.empty();
    groups.back().cells.push_back(cell);
  }
  return groups;
}

}  // namespace

bool Header::has(Quantity quantity) const {
  return std::ranges::any_of(cells, [&](const HeaderCell& cell) { return cell.holds(quantity); });
}

bool Header::is_whole() const {
  bool has_deformation = false;
  bool has_load = false;
  for (const HeaderCell& cell : cells) {
    has_deformation |= cell.heading && cell.heading->is_deformation();
    has_load |= cell.heading && cell.heading->is_load();
  }
  return has(Quantity::kMode) ? has_deformation || has_load : has_deformation && has_load;
}

Header read_header(const Sheet& sheet, std::size_t row, std::size_t end,
                   std::span<const std::size_t> columns) {
  constexpr std::size_t kDeepest = 3;
  Header header{row, 1};
  for (const std::size_t column : columns) {
    const std::string text(sheet.at(row, column).text);
    header.cells.push_back({column, text, text, read_heading(text)});
  }
  while (header.depth < kDeepest && row + header.depth < end &&
         continues_header(sheet, row + header.depth, header)) {
    extend_header(sheet, row + header.depth++, header);
  }
  for (HeaderCell& cell : header.cells) {
    const bool is_label = cell.heading && cell.heading->is_label();
    if (cell.name != cell.top && !is_label) cell.heading = read_heading(cell.name);
  }
  return header;
}

std::vector<Header> split_side_by_side(const Header& header) {
  std::vector<Header> groups = split_header(header, !header.has(Quantity::kMode));
  if (!std::ranges::all_of(groups, &Header::is_whole)) groups = split_header(header, false);
  // A column that is merely there twice is for the reader of the columns to refuse.
  if (!std::ranges::all_of(groups, &Header::is_whole)) return {header};
  // A sample that is named on the left is that of every test on its rows.
  for (std::size_t index = 1; index < groups.size(); ++index) {
    for (const HeaderCell& cell : groups[0].cells) {
      if (cell.is_quantity()) break;
      std::vector<HeaderCell>& cells = groups[index].cells;
      if (cell.holds(Quantity::kSample) && !groups[index].has(Quantity::kSample))
        cells.push_back(cell);
    }
  }
  return groups;
}

}  // namespace auricle::io
