#include "report/surface.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>

namespace auricle::report {
namespace {

using geometry::Mesh;
using geometry::Point;
using Face = std::array<int, 3>;

Point area_normal(const std::vector<Point>& nodes, std::span<const int> face) {
  return cross(nodes[face[1]] - nodes[face[0]], nodes[face[2]] - nodes[face[0]]);
}

/// Keeps the nodes that `triangles` use. `site_of` says which site an old node stands for.
Surface compacted(const std::vector<Point>& nodes, std::vector<int> triangles,
                  const std::function<int(int)>& site_of) {
  Surface surface;
  std::vector<int> renumbered(nodes.size(), -1);
  for (int& node : triangles) {
    if (renumbered[node] < 0) {
      renumbered[node] = static_cast<int>(surface.sites.size());
      surface.sites.push_back(site_of(node));
      surface.mesh.nodes.push_back(nodes[node]);
    }
    node = renumbered[node];
  }
  surface.mesh.elements = std::move(triangles);
  return surface;
}

/// The faces that belong to one tetrahedron only. Each is met at its lowest node.
std::vector<int> outer_faces(const Mesh& mesh) {
  const geometry::ElementsAtNodes elements_at(mesh);
  std::vector<int> outer;
  std::vector<std::pair<Face, int>> faces;  // With the corner that lies opposite.
  for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
    faces.clear();
    for (const int element : elements_at[node]) {
      const std::span corners = mesh.element(element);
      for (int k = 0; k < 4; ++k) {
        Face face{corners[(k + 1) % 4], corners[(k + 2) % 4], corners[(k + 3) % 4]};
        if (std::ranges::min(face) != node) continue;
        std::ranges::sort(face);
        faces.emplace_back(face, corners[k]);
      }
    }
    for (auto [face, opposite] : faces) {
      if (std::ranges::count(faces, face, &std::pair<Face, int>::first) > 1) continue;
      const Point inwards = mesh.nodes[opposite] - mesh.nodes[node];
      if (dot(area_normal(mesh.nodes, face), inwards) > 0) std::swap(face[1], face[2]);
      outer.insert(outer.end(), face.begin(), face.end());
    }
  }
  return outer;
}

/// For each node: 1 where the surface is flat, and less on ridges and corners.
std::vector<double> flatness_of(const Mesh& mesh) {
  std::vector<Point> normals(mesh.nodes.size());
  std::vector<double> areas(mesh.nodes.size());
  for (std::size_t t = 0; t < mesh.element_count(); ++t) {
    const Point normal = area_normal(mesh.nodes, mesh.element(t));
    for (const int node : mesh.element(t)) {
      normals[node] = normals[node] + normal;
      areas[node] += norm(normal);
    }
  }
  for (std::size_t node = 0; node < areas.size(); ++node) {
    areas[node] = norm(normals[node]) / areas[node];
  }
  return areas;
}

/// Where each node goes when up to `count` edges collapse, no two of them at one node.
std::vector<int> collapse_targets(const Mesh& mesh, std::size_t count) {
  std::vector<std::tuple<float, int, int>> edges;
  for (std::size_t t = 0; t < mesh.element_count(); ++t) {
    for (int k = 0; k < 3; ++k) {
      const int from = mesh.element(t)[k];
      const int to = mesh.element(t)[(k + 1) % 3];
      if (from < to) edges.emplace_back(norm(mesh.nodes[from] - mesh.nodes[to]), from, to);
    }
  }
  std::ranges::sort(edges);
  const std::vector<double> flatness = flatness_of(mesh);
  std::vector<int> targets(mesh.nodes.size());
  std::iota(targets.begin(), targets.end(), 0);
  std::vector<bool> touched(mesh.nodes.size());
  for (auto [length, kept, lost] : edges) {
    if (touched[kept] || touched[lost]) continue;
    if (flatness[lost] < flatness[kept] - 1e-3) std::swap(kept, lost);
    touched[kept] = touched[lost] = true;
    targets[lost] = kept;
    if (--count == 0) break;
  }
  return targets;
}

}  // namespace

Surface outside_of(const Mesh& mesh) {
  return compacted(mesh.nodes, mesh.corners == 3 ? mesh.elements : outer_faces(mesh),
                   std::identity());
}

Surface outside_of(const geometry::Grid& grid) {
  const geometry::Grid corners{.dimension = 3,
                               .cells = {grid.cells[0] + 1, grid.cells[1] + 1, grid.cells[2] + 1},
                               .spacing = grid.spacing,
                               .origin = grid.origin - 0.5 * grid.spacing};
  Surface surface;
  std::unordered_map<std::size_t, int> node_at;
  const auto add_face = [&](std::size_t site, int axis, int side) {
    for (const int turn : {0, 1, 2, 0, 2, 3}) {
      geometry::Grid::Cell corner = grid.cell(site);
      corner[axis] += side;
      corner[(axis + 2 - side) % 3] += (turn + 1) / 2 % 2;
      corner[(axis + 1 + side) % 3] += turn / 2;
      const auto [node, is_new] = node_at.try_emplace(corners.index(corner), node_at.size());
      surface.mesh.elements.push_back(node->second);
      if (!is_new) continue;
      surface.mesh.nodes.push_back(corners.centre(corner));
      surface.sites.push_back(static_cast<int>(site));
    }
  };
  for (std::size_t site = 0; site < grid.size(); ++site) {
    const geometry::Grid::Cell cell = grid.cell(site);
    for (int face = 0; face < 6 && grid.is_tissue(cell); ++face) {
      geometry::Grid::Cell beyond = cell;
      beyond[face / 2] += 2 * (face % 2) - 1;
      if (!grid.is_tissue(beyond)) add_face(site, face / 2, face % 2);
    }
  }
  return surface;
}

Surface simplified(Surface surface, std::size_t most) {
  while (surface.sites.size() > most) {
    const Mesh& mesh = surface.mesh;
    const std::vector<int> targets = collapse_targets(mesh, surface.sites.size() - most);
    std::vector<int> triangles;
    for (std::size_t t = 0; t < mesh.element_count(); ++t) {
      const std::span corners = mesh.element(t);
      const auto [a, b, c] = Face{targets[corners[0]], targets[corners[1]], targets[corners[2]]};
      if (a != b && b != c && c != a) triangles.insert(triangles.end(), {a, b, c});
    }
    surface =
        compacted(mesh.nodes, std::move(triangles), [&](int node) { return surface.sites[node]; });
  }
  return surface;
}

}  // namespace auricle::report
