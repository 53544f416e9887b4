#pragma once

#include <cstdio>

#include "io/mesh/formats.hpp"

namespace auricle::io {

/// What the auricle-vtk program writes to its standard output.
struct VtkMessage {
  std::string error;  ///< Empty on success.
  MeshContents contents;
};

/// Writes the message if `transfer` is `fwrite`, and reads it if that is `fread`. Returns whether
/// all of it passed.
bool pass_message(VtkMessage& message, auto transfer, std::FILE* pipe) {
  const auto pass_value = [&](auto& value) { return transfer(&value, sizeof value, 1, pipe) == 1; };
  const auto pass_size = [&](auto& items) {
    std::size_t size = items.size();
    if (!pass_value(size)) return false;
    items.resize(size);
    return true;
  };
  const auto pass_all = [&](auto& items) {
    return pass_size(items) && (items.empty() || transfer(items.data(), sizeof items[0],
                                                          items.size(), pipe) == items.size());
  };
  geometry::CellMesh& cells = message.contents.cells;
  bool whole = pass_all(message.error) && pass_all(cells.nodes) && pass_all(cells.kinds) &&
               pass_all(cells.corners) && pass_size(message.contents.arrays);
  for (MeshArray& array : message.contents.arrays) {
    whole = whole && pass_all(array.name) && pass_value(array.on_cells) &&
            pass_value(array.components) && pass_all(array.values);
  }
  return whole;
}

}  // namespace auricle::io
