#pragma once

#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace auricle::geometry {

/// A surface of triangles or a volume of tetrahedra. A node may belong to no element.
struct Mesh {
  std::vector<Point> nodes;
  int corners = 3;            ///< 3 or 4.
  std::vector<int> elements;  ///< The `corners` nodes of each element in turn.
  std::vector<Point> fibres;  ///< A direction of any length for each element, or empty.
  std::vector<int> regions;   ///< A label for each element, or empty.

  [[nodiscard]] int dimension() const { return corners - 1; }
  [[nodiscard]] std::size_t element_count() const { return elements.size() / corners; }
  [[nodiscard]] std::span<const int> element(std::size_t index) const {
    return std::span(elements).subspan(index * corners, corners);
  }
};

/// An element's area or volume, and the gradient of each corner's hat function.
struct ElementShape {
  double measure;
  std::array<Point, 4> gradients;
};

[[nodiscard]] ElementShape element_shape(const Mesh& mesh, std::size_t element);
[[nodiscard]] Point centroid(const Mesh& mesh, std::size_t element);
[[nodiscard]] double mean_square_edge(const Mesh& mesh, std::size_t element);
/// The root mean square over all elements.
[[nodiscard]] double typical_edge(const Mesh& mesh);

/// The part of `direction` that lies in the element: all of it, in a tetrahedron.
[[nodiscard]] Point tangent_part(const Mesh& mesh, std::size_t element, const Point& direction);

/// The elements that each node belongs to.
class ElementsAtNodes {
 public:
  explicit ElementsAtNodes(const Mesh& mesh);

  [[nodiscard]] std::span<const int> operator[](std::size_t node) const {
    return std::span(elements_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<int> elements_;
};

}  // namespace auricle::geometry
