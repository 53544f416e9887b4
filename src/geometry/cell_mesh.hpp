#pragma once

#include <string>

#include "geometry/mesh.hpp"

namespace auricle::geometry {

/// Corners go round a face. A pyramid's apex is last. A prism or hexahedron lists one face and then
/// the opposite one, which may start anywhere and turn either way.
enum class CellKind {
  kIgnored,  ///< Points and lines.
  kTriangle,
  kQuadrilateral,
  kTetrahedron,
  kPyramid,
  kPrism,
  kHexahedron
};

constexpr int corner_count(CellKind kind) {
  return std::array{0, 3, 4, 4, 5, 6, 8}[static_cast<int>(kind)];
}

/// A mesh as files hold it: unchecked, with cells of mixed kinds.
struct CellMesh {
  std::vector<Point> nodes;
  std::vector<CellKind> kinds;
  std::vector<int> corners;   ///< The `corner_count` nodes of each cell in turn.
  std::vector<Point> fibres;  ///< One for each cell, or empty.
  std::vector<int> regions;   ///< One for each cell, or empty.
};

/// Keeps the cells of the highest dimension and splits them so that neighbours still match. Nodes
/// keep their numbers, and of equal elements the first is kept. Refuses bad nodes and cells, naming
/// the source as `where`.
[[nodiscard]] Mesh split_into_simplices(CellMesh cells, const std::string& where);

}  // namespace auricle::geometry
