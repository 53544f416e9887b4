#pragma once

#include "io/recording/layout.hpp"

// Coordinates and times for a file that has no arrays of them, such as a camera's.
namespace auricle::io {

/// Each has no steps where the layout has no need of it.
struct Spacings {
  Spacing pixel;
  Spacing frame;
};

/// From the options, the file's calibration or the hints. Refuses a file whose sites or times
/// nothing gives.
[[nodiscard]] Spacings find_spacings(const ArrayFile& file, const ReadingOptions& options,
                                     const LayoutHints& hints, const Layout& layout);

/// Puts the first frame at time 0, and the first pixel's outer corner at the origin.
void apply_spacings(const Spacings& spacings, const Path& path, Layout& layout);

}  // namespace auricle::io
