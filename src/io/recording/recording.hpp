#pragma once

#include "io/recording/layout.hpp"
#include "pinn/recording.hpp"

namespace auricle::io {

/// Whether the file is of a format for arrays, or a table with columns such as x and t.
[[nodiscard]] bool is_recording(const Path& path);

/// As `ArrayFile::read`, but refuses an infinite value.
[[nodiscard]] std::vector<float> read_finite_or_missing(const ArrayFile& file,
                                                        const std::string& name,
                                                        const Shape& steps = {});

/// The sites and times, without values.
[[nodiscard]] pinn::Recording empty_recording(const Layout& layout);

/// The recording, in the file's own units.
[[nodiscard]] pinn::Recording read_recording(const ArrayFile& file, const Layout& layout);

/// The value of the layout's mask at each site, or nothing if it has none.
[[nodiscard]] std::vector<float> read_own_mask(const ArrayFile& file, const Layout& layout);

/// An array with one value for each of a recording's sites. `axes` is their order, if it is stated;
/// otherwise the array's lengths decide, and then the recording's order. If the file has
/// coordinates for each value, a site takes that of the nearest point, or NaN if none is near.
[[nodiscard]] std::vector<float> read_site_values(const ArrayFile& file, const std::string& name,
                                                  const Layout& layout,
                                                  const std::string& axes = "");

}  // namespace auricle::io
