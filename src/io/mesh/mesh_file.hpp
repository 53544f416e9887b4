#pragma once

#include <optional>
#include <string>

#include "geometry/mesh.hpp"
#include "io/files.hpp"

namespace auricle::io {

struct MeshOptions {
  /// Of length. Only openCARP's files have one of their own, um, so the others need it.
  std::string unit;
  /// Accepts a mesh under 1 mm or over 300 mm across, which otherwise suggests a wrong unit.
  bool any_size = false;
  /// The array of fibres, on cells or nodes. By default, one with a usual name such as "fibers".
  std::string fibres;
  /// Another file to take that array from. Its points are matched by position, not by order.
  Path fibre_file;
  /// The array of labels on cells. Gmsh and openCARP files have their own.
  std::string regions;

  // How the user gives `unit` and `any_size`, for errors.
  std::string unit_option = "the mesh's unit";
  std::string any_size_option;
};

/// Reads legacy VTK, VTU, VTP, STL, OBJ, PLY, Gmsh text (.msh) or openCARP (.pts, .elem or
/// .lon, which finds the other two). The result is in mm, and its nodes keep the file's order.
[[nodiscard]] geometry::Mesh read_mesh(const Path& path, const MeshOptions& options);

/// Why the mesh's fibres cannot be real, if they cannot. Ask before using them.
[[nodiscard]] std::optional<std::string> fibre_fault(const geometry::Mesh& mesh);

/// Every file that `read_mesh` reads for `path`.
[[nodiscard]] std::vector<Path> files_of_mesh(const Path& path);

/// Refuses a value that is not a whole number.
[[nodiscard]] int region_label(double value, std::string_view where);

}  // namespace auricle::io
