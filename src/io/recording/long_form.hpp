#pragma once

#include "io/recording/layout.hpp"

namespace auricle::io {

/// Turns a layout whose coordinates and times have one value for each sample, in any order, into
/// one of sites and frames. Sites that fill a grid become that grid.
void gather_rows(Layout& layout, const Path& path);

}  // namespace auricle::io
