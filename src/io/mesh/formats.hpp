#pragma once

#include "geometry/cell_mesh.hpp"
#include "io/mesh/mesh_file.hpp"

// The readers behind `read_mesh`. Lengths are as the file has them.
namespace auricle::io {

/// A whole human heart at 0.2 mm has about 30 million nodes.
inline constexpr int kMostMeshNodes = 100'000'000;
inline constexpr int kMostMeshCells = 500'000'000;

struct MeshArray {
  std::string name;
  bool on_cells;  ///< Otherwise on nodes.
  int components;
  std::vector<double> values;
};

struct MeshContents {
  geometry::CellMesh cells;
  std::vector<MeshArray> arrays;
};

/// Whether the name is that of a mesh, in any format.
[[nodiscard]] bool is_mesh_file(const Path& path);
[[nodiscard]] MeshContents read_mesh_contents(const Path& path);
/// The rest of `read_mesh`.
[[nodiscard]] geometry::Mesh mesh_of(MeshContents contents, const Path& path,
                                     const MeshOptions& options);

/// The unit in `options`, or else the format's own. Empty if it has none.
[[nodiscard]] std::string mesh_unit(const Path& path, const MeshOptions& options);
/// The units in which a mesh of this extent is the size of a heart, or of a piece of one.
[[nodiscard]] std::vector<std::string_view> plausible_units(double extent);

[[nodiscard]] MeshContents read_gmsh(const Path& path);
[[nodiscard]] MeshContents read_opencarp(const Path& path);
[[nodiscard]] MeshContents read_through_vtk(const Path& path, const std::string& extension);

/// Refuses a file in one of VTK's formats whose header claims more than it holds.
void require_whole_vtk_file(std::string_view bytes, std::string_view extension,
                            std::string_view where);

/// Refuses a header's `count` of `what` if it is above `most`, or above the `room` in its file.
void require_possible_count(double count, std::string_view what, double most, double room,
                            std::string_view where);

/// Writes `stem`.pts, .elem and .lon.
void write_opencarp(const Path& stem, const geometry::Mesh& mesh);

}  // namespace auricle::io
