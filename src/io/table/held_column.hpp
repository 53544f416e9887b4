#pragma once

#include "io/table/column.hpp"

namespace auricle::io {

/// For a block whose deformation is not known: a column that ramps and then stays level while the
/// load falls, as the stretch of a relaxation test does. Null if there is none.
[[nodiscard]] const HeaderCell* find_held_column(const Block& block, const Column& load);

}  // namespace auricle::io
