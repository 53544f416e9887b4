#include "geometry/cell_mesh.hpp"

#include <algorithm>

#include "core/blocks.hpp"
#include "core/error.hpp"

namespace auricle::geometry {
namespace {

using Face = std::vector<int>;

const std::vector<Face>& faces_of(CellKind kind) {
  static const std::vector<Face> kPyramid{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
  static const std::vector<Face> kPrism{
      {0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}};
  static const std::vector<Face> kHexahedron{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4},
                                             {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
  if (kind == CellKind::kPyramid) return kPyramid;
  return kind == CellKind::kPrism ? kPrism : kHexahedron;
}

/// Programs disagree on the order of the second face. Turns it so that each of its corners faces
/// the corner of the first that has the same place.
void align_faces(std::span<int> cell, const std::vector<Point>& nodes) {
  const std::size_t count = cell.size() / 2;
  std::array<int, 4> top{};
  std::ranges::copy(cell.subspan(count), top.begin());
  double shortest = HUGE_VAL;
  for (std::size_t turn = 0; turn < 2 * count; ++turn) {
    if (turn == count) std::reverse(top.begin(), top.begin() + count);
    double length = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const Point edge = nodes[top[(k + turn) % count]] - nodes[cell[k]];
      length += dot(edge, edge);
    }
    if (length >= shortest) continue;
    shortest = length;
    for (std::size_t k = 0; k < count; ++k) cell[count + k] = top[(k + turn) % count];
  }
}

/// Fans a polygon from its lowest node, so that the two cells that share it cut it alike. Each
/// triangle is joined to `apex`, if there is one.
void add_fan(std::span<const int> polygon, std::span<const int> apex, std::vector<int>& elements) {
  const std::size_t count = polygon.size();
  const std::size_t first = std::ranges::min_element(polygon) - polygon.begin();
  for (std::size_t k = first + 1; k + 1 < first + count; ++k) {
    for (const int node : apex) elements.push_back(node);
    for (const std::size_t corner : {first, k, k + 1}) elements.push_back(polygon[corner % count]);
  }
}

/// A solid becomes the cones from its lowest node to the faces that do not touch that node.
void add_simplices(CellKind kind, std::span<int> cell, Mesh& mesh) {
  if (std::ssize(cell) == mesh.corners) {
    mesh.elements.insert(mesh.elements.end(), cell.begin(), cell.end());
    return;
  }
  if (kind == CellKind::kQuadrilateral) return add_fan(cell, {}, mesh.elements);
  if (kind != CellKind::kPyramid) align_faces(cell, mesh.nodes);
  const std::array apex{std::ranges::min(cell)};
  for (const Face& face : faces_of(kind)) {
    std::array<int, 4> polygon{-1, -1, -1, -1};
    std::ranges::transform(face, polygon.begin(), [&](int corner) { return cell[corner]; });
    if (std::ranges::count(polygon, apex[0]) == 0) {
      add_fan(std::span(polygon).first(face.size()), apex, mesh.elements);
    }
  }
}

bool is_degenerate(const Mesh& mesh, std::size_t element) {
  const double square = mean_square_edge(mesh, element);
  const double full_size = mesh.corners == 4 ? square * std::sqrt(square) : square;
  return element_shape(mesh, element).measure <= 1e-7 * full_size;
}

void require_finite(const std::vector<Point>& points, std::string_view what,
                    const std::string& where) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::isfinite(norm(points[i]))) continue;
    throw InputError(where, fmt::format("{} {} (counting from 0) is ({}), which is not finite",
                                        what, i, fmt::join(points[i], ", ")));
  }
}

void require_nodes_exist(std::span<const int> cell, std::size_t index, std::size_t node_count,
                         const std::string& where) {
  for (const int node : cell) {
    if (node >= 0 && static_cast<std::size_t>(node) < node_count) continue;
    throw InputError(where,
                     fmt::format("element {} (counting from 0) uses node {}, which is out of range",
                                 index, node),
                     fmt::format("the {} nodes are counted from 0", node_count));
  }
}

/// `sources` gives the cell that each element was cut from.
void require_not_degenerate(const Mesh& mesh, const std::vector<int>& sources,
                            const std::string& where) {
  std::vector<char> flat(sources.size());
  parallel_blocks(flat.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) flat[i] = is_degenerate(mesh, i) ? 1 : 0;
  });
  const std::size_t element = std::ranges::find(flat, 1) - flat.begin();
  if (element == flat.size()) return;
  throw InputError(where,
                   fmt::format("element {} (counting from 0) is degenerate: it is flat at "
                               "nodes {}, near ({:.4g}) mm",
                               sources[element], fmt::join(mesh.element(element), ", "),
                               fmt::join(centroid(mesh, element), ", ")),
                   "repair or remove it");
}

/// Scans hold some faces twice, and Gmsh 2 an element once for each of its groups. That would
/// double their mass and conduction.
void drop_repeats(Mesh& mesh, std::vector<int>& sources) {
  using Key = std::pair<std::array<int, 4>, int>;  // An element's sorted nodes, and its number.
  const ElementsAtNodes elements_at(mesh);
  parallel_blocks(mesh.nodes.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
    std::vector<Key> keys;
    for (std::size_t node = begin; node < end; ++node) {
      keys.clear();
      for (const int element : elements_at[node]) {
        if (std::ranges::min(mesh.element(element)) != static_cast<int>(node)) continue;
        auto& nodes = keys.emplace_back(std::array<int, 4>{}, element).first;
        std::ranges::copy(mesh.element(element), nodes.begin());
        std::ranges::sort(nodes);
      }
      std::ranges::sort(keys);
      for (std::size_t k = 1; k < keys.size(); ++k) {
        if (keys[k].first == keys[k - 1].first) sources[keys[k].second] = -1;
      }
    }
  });
  if (std::ranges::count(sources, -1) == 0) return;
  std::vector<int> kept;
  for (std::size_t e = 0; e < sources.size(); ++e) {
    if (sources[e] >= 0) std::ranges::copy(mesh.element(e), std::back_inserter(kept));
  }
  mesh.elements = std::move(kept);
  std::erase(sources, -1);
}

}  // namespace

Mesh split_into_simplices(CellMesh cells, const std::string& where) {
  require_finite(cells.nodes, "node", where);
  require_finite(cells.fibres, "the fibre of element", where);
  const auto is_solid = [](CellKind kind) { return kind >= CellKind::kTetrahedron; };
  const bool solid = std::ranges::any_of(cells.kinds, is_solid);
  Mesh mesh{.nodes = std::move(cells.nodes), .corners = solid ? 4 : 3};
  mesh.elements.reserve(cells.corners.size());
  std::vector<int> sources;
  sources.reserve(cells.kinds.size());
  std::span<int> rest = cells.corners;
  for (std::size_t index = 0; index < cells.kinds.size(); ++index) {
    const CellKind kind = cells.kinds[index];
    const std::span<int> cell = rest.first(corner_count(kind));
    rest = rest.subspan(cell.size());
    if (kind == CellKind::kIgnored || is_solid(kind) != solid) continue;
    require_nodes_exist(cell, index, mesh.nodes.size(), where);
    add_simplices(kind, cell, mesh);
    while (sources.size() * mesh.corners < mesh.elements.size()) {
      sources.push_back(static_cast<int>(index));
    }
  }
  if (mesh.elements.empty()) throw InputError(where, "there are no surface or volume elements");
  require_not_degenerate(mesh, sources, where);
  drop_repeats(mesh, sources);
  for (const int source : sources) {
    if (!cells.fibres.empty()) mesh.fibres.push_back(cells.fibres[source]);
    if (!cells.regions.empty()) mesh.regions.push_back(cells.regions[source]);
  }
  return mesh;
}

}  // namespace auricle::geometry
