#include "io/mesh/mesh_file.hpp"

#include <algorithm>
#include <cctype>

#include "core/ep_units.hpp"
#include "core/error.hpp"
#include "geometry/nearest.hpp"
#include "geometry/shape.hpp"
#include "io/mesh/formats.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using geometry::Point;

constexpr std::array kOpenCarpParts{".pts", ".elem", ".lon"};
constexpr std::array kOtherMeshFormats{".msh", ".vtk", ".vtu", ".vtp", ".stl", ".obj", ".ply"};

bool is_opencarp(const Path& path) {
  return std::ranges::count(kOpenCarpParts, path.extension().string()) > 0;
}

/// Prefers an array on cells to one of the same name on nodes.
const MeshArray& mesh_array(const MeshContents& contents, const std::string& name, int components,
                            const Path& path) {
  const MeshArray* found = nullptr;
  std::vector<std::string> others;
  for (const MeshArray& array : contents.arrays) {
    if (array.components != components) continue;
    others.push_back(array.name);
    if (array.name == name && (found == nullptr || array.on_cells)) found = &array;
  }
  if (found != nullptr) return *found;
  throw InputError(
      path.string(),
      fmt::format("there is no array '{}' of {}", name, components == 1 ? "scalars" : "vectors"),
      fmt::format("those it has are [{}]", fmt::join(others, ", ")));
}

/// Empty unless exactly one array has such a name.
std::string usual_fibre_name(const MeshContents& contents) {
  constexpr std::array kUsual{"fibre", "fibres", "fiber", "fibers", "f0"};
  std::string name;
  for (const MeshArray& array : contents.arrays) {
    if (array.components != 3 || std::ranges::count(kUsual, name_key(array.name)) == 0) continue;
    if (!name.empty() && name != array.name) return {};
    name = array.name;
  }
  return name;
}

std::vector<Point> vectors_in(const MeshArray& array) {
  std::vector<Point> vectors(array.values.size() / 3);
  for (std::size_t i = 0; i < array.values.size(); ++i) vectors[i / 3][i % 3] = array.values[i];
  return vectors;
}

/// The fibres at the nodes of `mesh`, which are `scale` times those of the file.
std::vector<Point> fibres_from_file(const MeshOptions& options, const geometry::Mesh& mesh,
                                    double scale) {
  const std::string where = options.fibre_file.string();
  const MeshContents file = read_mesh_contents(options.fibre_file);
  const std::string name = options.fibres.empty() ? usual_fibre_name(file) : options.fibres;
  const MeshArray& array = mesh_array(file, name.empty() ? "fibres" : name, 3, options.fibre_file);
  if (array.on_cells || array.values.empty()) {
    throw InputError(where, fmt::format("'{}' is not on points", name),
                     "put it in the mesh's file");
  }
  const std::vector<Point> vectors = vectors_in(array);
  const geometry::NearestPoints points(file.cells.nodes);
  const geometry::Box box = geometry::bounds(mesh.nodes);
  std::vector<Point> fibres;
  for (const Point& node : mesh.nodes) {
    const int match = points.nearest(1 / scale * node);
    if (!(norm(scale * file.cells.nodes[match] - node) <= 1e-4 * norm(box.high - box.low))) {
      throw InputError(where, fmt::format("it has no point at node {} of the mesh", fibres.size()));
    }
    fibres.push_back(vectors[match]);
  }
  return fibres;
}

/// A fibre has no head or tail, so each is turned to agree with the sum so far.
void average_over_elements(const std::vector<Point>& at_nodes, geometry::Mesh& mesh) {
  mesh.fibres.assign(mesh.element_count(), {});
  for (std::size_t i = 0; i < mesh.elements.size(); ++i) {
    Point& sum = mesh.fibres[i / mesh.corners];
    const Point fibre = normalised(at_nodes[mesh.elements[i]]);
    if (std::isfinite(norm(fibre))) sum = sum + (dot(sum, fibre) < 0 ? -1 : 1) * fibre;
  }
}

std::vector<int> labels_in(const MeshArray& array, const Path& path) {
  const std::string where = fmt::format("{}: {}", path.string(), array.name);
  if (!array.on_cells) throw InputError(where, "this is on points, but regions are of cells");
  std::vector<int> labels;
  labels.reserve(array.values.size());
  for (const double value : array.values) labels.push_back(region_label(value, where));
  return labels;
}

bool is_heart_size(double millimetres) { return millimetres >= 1 && millimetres <= 300; }

void require_heart_size(const geometry::Mesh& mesh, const Path& path, const std::string& unit,
                        const MeshOptions& options) {
  const geometry::Box box = geometry::bounds(mesh.nodes);
  const double size = std::ranges::max(box.high - box.low);
  if (options.any_size || is_heart_size(size)) return;
  throw InputError(
      path.string(),
      fmt::format("read in {}, the mesh is {:.3g} mm across, which suggests the wrong length unit",
                  unit, size),
      fmt::format("correct {}{}{}", options.unit_option,
                  options.any_size_option.empty() ? "" : ", or set ", options.any_size_option));
}

}  // namespace

bool is_mesh_file(const Path& path) {
  return is_opencarp(path) || std::ranges::count(kOtherMeshFormats, ending_of(path)) > 0;
}

MeshContents read_mesh_contents(const Path& path) {
  require_file(path);
  const std::string extension = ending_of(path);
  if (!is_mesh_file(path)) {
    throw InputError(path.string(), fmt::format("'{}' is not a mesh format", extension),
                     fmt::format("give a {} or .pts file", fmt::join(kOtherMeshFormats, ", ")));
  }
  if (is_opencarp(path)) return read_opencarp(path);
  return extension == ".msh" ? read_gmsh(path) : read_through_vtk(path, extension);
}

void require_possible_count(double count, std::string_view what, double most, double room,
                            std::string_view where) {
  const std::string claim = fmt::format("the header claims {:.10g} {}", count, what);
  if (count > most) throw InputError(where, fmt::format("{}, but the limit is {}", claim, most));
  if (count < 0 || count > room || count != std::floor(count)) {  // NaN fails the last.
    throw InputError(where, claim + ", which the file cannot hold", "save or copy it again");
  }
}

std::string mesh_unit(const Path& path, const MeshOptions& options) {
  return options.unit.empty() && is_opencarp(path) ? "um" : options.unit;
}

std::vector<std::string_view> plausible_units(double extent) {
  std::vector<std::string_view> units{"um", "mm", "cm", "m"};
  std::erase_if(units,
                [&](auto unit) { return !is_heart_size(extent * millimetres_per(unit, "")); });
  return units;
}

geometry::Mesh read_mesh(const Path& path, const MeshOptions& options) {
  return mesh_of(read_mesh_contents(path), path, options);
}

geometry::Mesh mesh_of(MeshContents contents, const Path& path, const MeshOptions& options) {
  const std::string unit = mesh_unit(path, options);
  if (unit.empty()) {
    throw InputError(path.string(), "this format does not state its length unit",
                     fmt::format("give {}: um, mm, cm or m", options.unit_option));
  }
  const double scale = millimetres_per(unit, options.unit_option);
  for (Point& node : contents.cells.nodes) node = scale * node;
  if (!options.regions.empty()) {
    contents.cells.regions = labels_in(mesh_array(contents, options.regions, 1, path), path);
  }
  std::vector<Point> node_fibres;
  const std::string fibres = options.fibres.empty() ? usual_fibre_name(contents) : options.fibres;
  if (!fibres.empty() && options.fibre_file.empty()) {
    const MeshArray& array = mesh_array(contents, fibres, 3, path);
    (array.on_cells ? contents.cells.fibres : node_fibres) = vectors_in(array);
  }
  geometry::Mesh mesh = split_into_simplices(std::move(contents.cells), path.string());
  require_heart_size(mesh, path, unit, options);
  if (!options.fibre_file.empty()) node_fibres = fibres_from_file(options, mesh, scale);
  if (!node_fibres.empty()) average_over_elements(node_fibres, mesh);
  return mesh;
}

/// Placeholders, such as 1 1 1 everywhere, give themselves away by leaving a surface.
std::optional<std::string> fibre_fault(const geometry::Mesh& mesh) {
  std::size_t leaving = 0;
  for (std::size_t i = 0; i < mesh.fibres.size(); ++i) {
    if (norm(mesh.fibres[i]) == 0) {
      return fmt::format("the fibre near ({:.4g}) mm has no direction",
                         fmt::join(centroid(mesh, i), ", "));
    }
    leaving += norm(tangent_part(mesh, i, normalised(mesh.fibres[i]))) < 0.85 ? 1 : 0;
  }
  if (leaving <= mesh.fibres.size() / 5) return std::nullopt;
  return fmt::format("{}% of the mesh's fibres leave its surface by more than 30 degrees",
                     100 * leaving / mesh.fibres.size());
}

std::vector<Path> files_of_mesh(const Path& path) {
  if (!is_opencarp(path)) return {path};
  std::vector<Path> parts;
  for (const char* extension : kOpenCarpParts) {
    const Path part = Path(path).replace_extension(extension);
    if (exists(part)) parts.push_back(part);
  }
  return parts;
}

int region_label(double value, std::string_view where) {
  if (value != std::floor(value) || std::abs(value) > 2e9) {
    throw InputError(where, fmt::format("it holds {:g}, but labels are whole numbers", value));
  }
  return static_cast<int>(value);
}

}  // namespace auricle::io
