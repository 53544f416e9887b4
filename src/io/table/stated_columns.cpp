#include "io/table/stated_columns.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

std::optional<std::size_t> lettered_column(std::string_view source) {
  const std::optional<std::size_t> column = take_column_letters(source);
  return source.empty() ? column : std::nullopt;
}

/// With its unit or without.
bool is_called(std::string_view name, const std::string& plain) {
  return plain_name(name) == plain || plain_name(name) == plain + plain_name(unit_ending(name));
}

std::vector<HeaderCell*> find_stated(const TableSettings& settings, const StatedColumn& stated,
                                     Header& header) {
  const std::optional<std::size_t> lettered = lettered_column(stated.source);
  const std::string plain = plain_name(stated.source);
  std::vector<HeaderCell*> found;
  for (HeaderCell& cell : header.cells) {
    const bool is_named = lettered ? cell.top == stated.source
                                   : is_called(cell.top, plain) || is_called(cell.name, plain);
    if (!plain.empty() && is_named) found.push_back(&cell);
  }
  if (!found.empty() || !goes_by_place(stated)) return found;
  const std::size_t column =
      lettered.value_or(settings.range.value_or(CellRange{}).left + stated.position);
  const auto placed = std::ranges::find(header.cells, column, &HeaderCell::column);
  if (placed != header.cells.end()) found.push_back(&*placed);
  return found;
}

void state_column(const StatedColumn& stated, HeaderCell& cell) {
  cell.heading = read_heading(stated.heading);
  const std::string_view unit = unit_ending(cell.name);
  if (cell.is_quantity() && !cell.heading->scale && !unit.empty())
    cell.heading = read_heading(fmt::format("{} ({})", stated.heading, unit));
  if (cell.name.empty() && cell.heading)
    cell.name = (stated.is_negated ? "minus " : "") + stated.heading;
  cell.stated_at = stated.position;
  cell.is_negated = stated.is_negated;
}

/// The first two columns that one of the user's names gives a heading.
std::optional<std::pair<const HeaderCell*, const HeaderCell*>> find_stated_twins(
    const Header& header) {
  std::map<std::size_t, const HeaderCell*> firsts;
  for (const HeaderCell& cell : header.cells) {
    if (!cell.is_stated() || !cell.heading) continue;
    const auto [first, is_new] = firsts.try_emplace(*cell.stated_at, &cell);
    if (!is_new) return {{first->second, &cell}};
  }
  return std::nullopt;
}

}  // namespace

bool goes_by_place(const StatedColumn& column) {
  return column.source.empty() || lettered_column(column.source);
}

const StatedColumn* state_columns(const TableSettings& settings, Header& header) {
  for (const StatedColumn& stated : settings.columns) {
    const std::vector<HeaderCell*> cells = find_stated(settings, stated, header);
    if (cells.empty()) return &stated;
    for (HeaderCell* const cell : cells) state_column(stated, *cell);
  }
  return nullptr;
}

std::vector<Header> split_at_stated(const Sheet& sheet, const Header& header) {
  if (!find_stated_twins(header)) return {header};
  std::vector<Header> groups = split_side_by_side(header);
  for (const Header& group : groups) {
    const auto twins = find_stated_twins(group);
    if (!twins) continue;
    throw InputError(sheet.place(header.row, twins->second->column),
                     fmt::format("there are two columns '{}'", excerpt(twins->first->top)),
                     fmt::format("name the one you mean by its letter, such as {}",
                                 column_letters(twins->first->column)));
  }
  return groups;
}

}  // namespace auricle::io
