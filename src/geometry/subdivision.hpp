#pragma once

#include "geometry/mesh.hpp"
#include "geometry/sparse.hpp"

namespace auricle::geometry {

struct Subdivision {
  /// Its nodes are numbered element by element, and the children of an element are consecutive.
  /// A calibrated model's file holds its states in this order.
  Mesh mesh;
  SparseMatrix to_fine;    ///< Interpolates from the coarse nodes to the fine ones.
  SparseMatrix to_coarse;  ///< Picks the coarse nodes. One in no element has an empty row.
};

/// Cuts every edge into `parts` equal pieces (Freudenthal). The elements get no thinner as `parts`
/// grows, and inherit fibres and regions.
[[nodiscard]] Subdivision subdivide(const Mesh& mesh, int parts);

/// The same nodes, with the elements in rows through space. Whatever order a file had them in,
/// neighbours in its subdivision then lie close in memory.
[[nodiscard]] Mesh with_elements_in_rows(const Mesh& mesh);

}  // namespace auricle::geometry
