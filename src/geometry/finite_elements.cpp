#include "geometry/finite_elements.hpp"

#include <algorithm>

namespace auricle::geometry {
namespace {

/// Points that fill a simplex evenly.
std::vector<Barycentric> simplex_samples(int corners) {
  constexpr int kLevels = 8;
  const auto weight = [&](int level) { return (level + 1.0 / corners) / kLevels; };
  std::vector<Barycentric> samples;
  for (int a = 0; a < kLevels; ++a) {
    for (int b = 0; a + b < kLevels; ++b) {
      for (int d = 0; a + b + d < kLevels && (d == 0 || corners == 4); ++d) {
        samples.push_back({weight(a), weight(b), weight(kLevels - 1 - a - b - d), weight(d)});
      }
    }
  }
  return samples;
}

/// The share of each corner's hat function that lies in `shape`.
Barycentric covered_shares(const Mesh& mesh, std::span<const int> corners, const Shape& shape,
                           const std::vector<Barycentric>& samples) {
  Barycentric shares{};
  for (const Barycentric& sample : samples) {
    Point point;
    for (int k = 0; k < mesh.corners; ++k) point = point + sample[k] * mesh.nodes[corners[k]];
    if (!contains(shape, point)) continue;
    for (int k = 0; k < mesh.corners; ++k) {
      shares[k] += sample[k] * mesh.corners / static_cast<double>(samples.size());
    }
  }
  return shares;
}

}  // namespace

Barycentric barycentric(const Mesh& mesh, std::size_t element, const Point& point) {
  const ElementShape shape = element_shape(mesh, element);
  Barycentric shares{1, 1, 1, 1};
  for (int k = 0; k < mesh.corners; ++k) {
    shares[k] += dot(shape.gradients[k], point - mesh.nodes[mesh.element(element)[k]]);
  }
  return shares;
}

SparseMatrix stiffness(const Mesh& mesh, const TensorField& diffusion) {
  const ElementsAtNodes elements_at(mesh);
  return build_rows(mesh.nodes.size(), [&](std::size_t node, SparseRow& row) {
    for (const int element : elements_at[node]) {
      const std::span corners = mesh.element(element);
      const auto [measure, gradients] = element_shape(mesh, element);
      const auto own = std::ranges::find(corners, static_cast<int>(node)) - corners.begin();
      const Point flux = measure * (diffusion(element) * gradients[own]);
      for (int k = 0; k < mesh.corners; ++k) row.add(corners[k], dot(flux, gradients[k]));
    }
  });
}

std::vector<double> lumped_mass(const Mesh& mesh) {
  std::vector<double> mass(mesh.nodes.size());
  for (std::size_t element = 0; element < mesh.element_count(); ++element) {
    const double share = element_shape(mesh, element).measure / mesh.corners;
    for (const int node : mesh.element(element)) mass[node] += share;
  }
  return mass;
}

std::vector<float> coverage(const Mesh& mesh, const Shape& shape) {
  std::vector<bool> inside(mesh.nodes.size());
  for (std::size_t i = 0; i < inside.size(); ++i) inside[i] = contains(shape, mesh.nodes[i]);
  const std::vector<Barycentric> samples = simplex_samples(mesh.corners);
  std::vector<double> covered(inside.size());
  for (std::size_t element = 0; element < mesh.element_count(); ++element) {
    const std::span corners = mesh.element(element);
    const auto count = std::ranges::count_if(corners, [&](int node) { return inside[node]; });
    if (count == 0) continue;
    // Every shape is convex.
    const Barycentric shares = count == mesh.corners
                                   ? Barycentric{1, 1, 1, 1}
                                   : covered_shares(mesh, corners, shape, samples);
    const double share = element_shape(mesh, element).measure / mesh.corners;
    for (int k = 0; k < mesh.corners; ++k) covered[corners[k]] += share * shares[k];
  }
  std::vector<float> shares(covered.size());
  std::ranges::transform(covered, lumped_mass(mesh), shares.begin(), std::divides{});
  return shares;
}

}  // namespace auricle::geometry
