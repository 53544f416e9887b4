#include "io/table/held_column.hpp"

#include <algorithm>

#include "mechanics/phases.hpp"

namespace auricle::io {

const HeaderCell* find_held_column(const Block& block, const Column& load) {
  for (const HeaderCell& column : block.header.cells) {
    if (column.heading) continue;
    std::vector<mechanics::Reading> readings;
    for (const std::size_t row : block.rows) {
      const Cell amount = block.sheet->at(row, column.column);
      const Cell stress = block.sheet->at(row, load.index);
      if (!amount.is_number() || !stress.is_number()) break;
      readings.push_back({{.amount = {amount.value, 1, 1, 0}}, {stress.value}});
    }
    const std::vector<mechanics::Stage> stages = find_stages(readings);
    const auto held = std::ranges::find(stages, mechanics::Phase::kHold, &mechanics::Stage::phase);
    if (held == stages.end() || held - stages.begin() < 3) continue;
    if (readings[held - stages.begin()].loading.amount == readings.back().loading.amount)
      return &column;
  }
  return nullptr;
}

}  // namespace auricle::io
