#include "geometry/mesh.hpp"

#include <numeric>

namespace auricle::geometry {

ElementShape element_shape(const Mesh& mesh, std::size_t element) {
  const std::span corners = mesh.element(element);
  const auto edge = [&](int to) { return mesh.nodes[corners[to]] - mesh.nodes[corners[0]]; };
  const bool solid = mesh.corners == 4;
  const Point a = edge(1);
  const Point b = edge(2);
  const Point c = solid ? edge(3) : normalised(cross(a, b));
  const double determinant = dot(cross(a, b), c);
  const double scale = 1 / determinant;
  const Point first = scale * cross(b, c);
  const Point second = scale * cross(c, a);
  const Point third = solid ? scale * cross(a, b) : Point{};
  return {.measure = std::abs(determinant) / (solid ? 6 : 2),
          .gradients = {-1 * (first + second + third), first, second, third}};
}

Point centroid(const Mesh& mesh, std::size_t element) {
  Point sum;
  for (const int node : mesh.element(element)) sum = sum + mesh.nodes[node];
  return 1.0 / mesh.corners * sum;
}

double mean_square_edge(const Mesh& mesh, std::size_t element) {
  const Point centre = centroid(mesh, element);
  double sum = 0;
  for (const int node : mesh.element(element)) {
    sum += dot(mesh.nodes[node] - centre, mesh.nodes[node] - centre);
  }
  return 2 * sum / mesh.dimension();
}

double typical_edge(const Mesh& mesh) {
  const std::size_t count = mesh.element_count();
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += mean_square_edge(mesh, i);
  return count == 0 ? 0 : std::sqrt(sum / static_cast<double>(count));
}

Point tangent_part(const Mesh& mesh, std::size_t element, const Point& direction) {
  if (mesh.corners == 4) return direction;
  const std::span corners = mesh.element(element);
  const Point& first = mesh.nodes[corners[0]];
  const Point normal =
      normalised(cross(mesh.nodes[corners[1]] - first, mesh.nodes[corners[2]] - first));
  return direction - dot(direction, normal) * normal;
}

ElementsAtNodes::ElementsAtNodes(const Mesh& mesh)
    : starts_(mesh.nodes.size() + 1), elements_(mesh.elements.size()) {
  for (const int node : mesh.elements) ++starts_[node];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t element = mesh.element_count(); element-- > 0;) {
    for (const int node : mesh.element(element)) {
      elements_[--starts_[node]] = static_cast<int>(element);
    }
  }
}

}  // namespace auricle::geometry
