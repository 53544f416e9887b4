#pragma once

#include "io/recording/layout.hpp"

namespace auricle::io {

struct NamedField {
  std::string name;
  std::vector<float> values;  ///< [frame][site]
};

/// Refuses a name whose ending is of no format to write, or of one too small for the layout.
void require_writable(const Path& path, const Layout& layout);

/// Writes the fields in the layout, with its coordinates, times and units, as .mat, .npz or .csv.
/// The first field is the potential.
void write_recording(const Path& path, const Layout& layout, const std::vector<NamedField>& fields);

}  // namespace auricle::io
