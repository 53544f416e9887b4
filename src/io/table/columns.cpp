#include "io/table/columns.hpp"

#include <algorithm>
#include <climits>
#include <set>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using mechanics::Mode;

[[noreturn]] void refuse_twin(const Block& block, const HeaderCell& cell,
                              const TableSettings& settings) {
  throw InputError(block.sheet->place(block.header.row, cell.column),
                   fmt::format("there are two columns '{}'", excerpt(cell.name)),
                   fmt::format("remove one, pass over it with {}, or list each test in a manifest",
                               settings.spell("columns", column_letters(cell.column) + "=-")));
}

/// A name without an axis means the one that the rig drives.
int column_component(const Heading& heading, std::span<const Mode* const> modes) {
  const int driven = modes.size() == 1 ? first_driven(*modes[0]) : 0;
  const bool is_stretch = heading.quantity == Quantity::kStretch ||
                          heading.quantity == Quantity::kStrain ||
                          heading.quantity == Quantity::kLength;
  return heading.component.value_or(driven == mechanics::kShear && is_stretch ? 0 : driven);
}

/// The columns of the lowest rank among those for a component's load, or for its deformation.
std::vector<const HeaderCell*> best_columns(const Block& block, const TableSettings& settings,
                                            std::span<const Mode* const> modes, int component,
                                            bool is_load) {
  // What no test needs is read only if it is fully stated, to check the mode.
  const bool is_needed = modes.empty() || std::ranges::any_of(modes, [&](const Mode* mode) {
                           return is_load ? mode->measures(component) : mode->drives(component);
                         });
  int best = is_needed ? INT_MAX : kFullyStatedRank;
  std::vector<const HeaderCell*> cells;
  for (const HeaderCell& cell : block.header.cells) {
    if (!cell.is_quantity() || cell.heading->is_load() != is_load ||
        column_component(*cell.heading, modes) != component)
      continue;
    const int rank = column_rank(cell, settings);
    if (rank < best) cells.clear();
    best = std::min(best, rank);
    if (rank == best) cells.push_back(&cell);
  }
  for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
    const auto is_twin = [&](const HeaderCell* other) {
      return other->heading == (*cell)->heading;
    };
    if (std::any_of(cells.begin(), cell, is_twin)) refuse_twin(block, **cell, settings);
  }
  return cells;
}

/// One option serves every column that lacks the same thing, so it is asked for once.
void add_need(const std::string& need, std::vector<std::string>& needs) {
  const std::string_view remedy = std::string_view(need).substr(need.rfind(": add "));
  if (std::ranges::none_of(needs, [&](const std::string& one) { return one.ends_with(remedy); }))
    needs.push_back(need);
}

}  // namespace

Columns read_label_columns(const Block& block, const TableSettings& settings) {
  Columns columns;
  for (const auto& [quantity, key, is_set, index] :
       {std::tuple(Quantity::kSample, "sample", !settings.sample.empty(), &columns.sample),
        {Quantity::kTest, "test", !settings.test.empty(), &columns.test},
        {Quantity::kMode, "mode", settings.mode != nullptr, &columns.mode}}) {
    int best = -1;
    for (const HeaderCell& cell : block.header.cells) {
      const int merit = cell.is_stated() ? 2 : static_cast<int>(plain_name(cell.top) == key);
      if (!cell.holds(quantity) || merit < best) continue;
      if (merit == best) refuse_twin(block, cell, settings);
      best = merit;
      *index = cell.column;
    }
    if (is_set && *index) {
      throw InputError(
          block.sheet->place(block.header.row, **index),
          fmt::format("the table has its own column for the {}", key),
          fmt::format("leave out {}", settings.is_in_manifest ? key : table_option_name(key)));
    }
  }
  return columns;
}

void read_quantity_columns(const Block& block, const TableSettings& settings,
                           std::span<const Mode* const> modes, Columns& columns) {
  std::vector<std::optional<std::size_t>> read{columns.sample, columns.test, columns.mode};
  for (const bool is_load : {false, true}) {
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      for (const HeaderCell* const cell : best_columns(block, settings, modes, i, is_load)) {
        Column column = read_column(block, settings, *cell, i, modes);
        for (const std::string& need : column.needs) add_need(need, columns.needs);
        if (!column.warning.empty()) columns.warnings.push_back(column.warning);
        (is_load ? columns.loads : columns.amounts)[i].push_back(std::move(column));
        read.emplace_back(cell->column);
      }
    }
  }
  std::set<std::string_view> told;
  for (const HeaderCell& cell : block.header.cells) {
    if (cell.name.empty() || std::ranges::count(read, cell.column) > 0) continue;
    if (told.insert(cell.name).second) columns.unread.push_back(excerpt(cell.name));
  }
}

}  // namespace auricle::io
