#pragma once

#include "geometry/grid.hpp"

// The outside of a piece of tissue, as few enough triangles to draw.
namespace auricle::report {

/// Triangles whose nodes each stand for one site of the tissue.
struct Surface {
  geometry::Mesh mesh;
  std::vector<int> sites;
};

/// The mesh's own triangles, or the outer faces of its tetrahedra, turned outwards.
[[nodiscard]] Surface outside_of(const geometry::Mesh& mesh);
/// The outer faces of the tissue cells of a three-dimensional grid, turned outwards.
[[nodiscard]] Surface outside_of(const geometry::Grid& grid);

/// Collapses the shortest edges until at most `most` nodes are left. Unlike merging all that lies
/// close, this keeps the two sides of a thin wall apart.
[[nodiscard]] Surface simplified(Surface surface, std::size_t most);

}  // namespace auricle::report
