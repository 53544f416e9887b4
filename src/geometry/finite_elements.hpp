#pragma once

#include "geometry/mesh.hpp"
#include "geometry/shape.hpp"
#include "geometry/sparse.hpp"

// Linear finite elements with no-flux walls, on curved surfaces and in volumes:
// div(D grad u) is about -(stiffness u) / lumped_mass.
namespace auricle::geometry {

/// Gives an element's diffusion tensor. It is called from several threads.
using TensorField = std::function<Tensor(std::size_t element)>;

using Barycentric = std::array<double, 4>;

/// The hat function of each corner of an element at `point`, which may lie outside it. A triangle's
/// fourth is 1, so the least of all four tells how deep inside the point is.
[[nodiscard]] Barycentric barycentric(const Mesh& mesh, std::size_t element, const Point& point);

/// Symmetric and positive semi-definite. A node in no element has an empty row.
[[nodiscard]] SparseMatrix stiffness(const Mesh& mesh, const TensorField& diffusion);

/// Each node's share of the area or volume; 0 for a node in no element.
[[nodiscard]] std::vector<double> lumped_mass(const Mesh& mesh);

/// The share of each node's mass that lies in `shape`, judged in the elements that have a node in
/// it.
[[nodiscard]] std::vector<float> coverage(const Mesh& mesh, const Shape& shape);

}  // namespace auricle::geometry
