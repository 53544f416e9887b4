#pragma once

#include "io/table/blocks.hpp"

namespace auricle::io {

/// How many cells of the row, within the range's columns, are numbers.
[[nodiscard]] std::size_t count_numbers(const Sheet& sheet, std::size_t row,
                                        const CellRange& range);

/// Whether the row has a number where the block has a deformation or a load.
[[nodiscard]] bool has_reading(const Block& block, std::size_t row);

/// Whether a row without one was meant as a load step all the same, or changes the units. It must
/// then be refused, not passed over.
[[nodiscard]] bool is_spoilt_step(const Block& block, std::size_t row);

/// Moves the totals and remarks that end the block from its rows to its remarks.
void cut_footer(Block& block);

/// The lines of text just above `row` in the range's columns, nearest first.
[[nodiscard]] std::vector<std::string> titles_above(const Sheet& sheet, std::size_t row,
                                                    const CellRange& range);

/// Refuses a row of a text file whose cells may have moved into other columns.
void require_aligned(const Block& block, std::size_t header_width);

}  // namespace auricle::io
