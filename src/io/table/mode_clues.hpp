#pragma once

#include "io/table/blocks.hpp"

namespace auricle::io {

/// The mode of a block without a column of modes: the user's, or the one that its columns prove or
/// that the first of its `names` to name one names. Null if it is not stated.
[[nodiscard]] const mechanics::Mode* block_mode(const Block& block, const TableSettings& settings,
                                                std::span<const std::string> names);

}  // namespace auricle::io
