#include "calibration/weights.hpp"

#include <algorithm>

#include "geometry/finite_elements.hpp"
#include "geometry/nearest.hpp"
#include "simulation/tissue.hpp"

namespace auricle::calibration {

using geometry::SparseRow;

Vector apply(const Weights& weights, const Eigen::Ref<const Vector>& values) {
  Vector result(weights.rows());
  multiply(weights, std::span(values.data(), values.size()),
           std::span(result.data(), result.size()));
  return result;
}

Vector apply_transposed(const Weights& weights, const Eigen::Ref<const Vector>& values,
                        Eigen::Index columns) {
  Vector result = Vector::Zero(columns);
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    for (int k = weights.starts[row]; k < weights.starts[row + 1]; ++k) {
      result[weights.columns[k]] += static_cast<float>(weights.values[k]) * values[row];
    }
  }
  return result;
}

Weights grid_weights(const geometry::Grid& grid, std::span<const Point> points, int width) {
  return geometry::build_rows(points.size(), [&](std::size_t point, SparseRow& row) {
    std::array<SparseRow, 3> axes;
    for (int axis = 0; axis < 3; ++axis) {
      const double place = (points[point][axis] - grid.origin[axis]) / grid.spacing[axis] - 0.5;
      axes[axis] =
          simulation::lagrange_weights(grid.cells[axis] > 1 ? place : 0, grid.cells[axis], width);
    }
    for (const auto& [z, along_z] : axes[2].entries) {
      for (const auto& [y, along_y] : axes[1].entries) {
        for (const auto& [x, along_x] : axes[0].entries) {
          row.add(static_cast<int>(grid.index({x, y, z})), along_x * along_y * along_z);
        }
      }
    }
  });
}

Weights mesh_weights(const geometry::Mesh& mesh, std::span<const Point> points) {
  const geometry::NearestPoints nodes(mesh.nodes);
  const geometry::ElementsAtNodes elements(mesh);
  return geometry::build_rows(points.size(), [&](std::size_t point, SparseRow& row) {
    int best = 0;
    double depth = -HUGE_VAL;
    for (const int node : nodes.around(points[point], 4)) {
      for (const int element : elements[node]) {
        const double inside = std::ranges::min(barycentric(mesh, element, points[point]));
        if (inside <= depth + 1e-6) continue;
        best = element;
        depth = inside;
      }
    }
    const std::array shares = barycentric(mesh, best, points[point]);
    for (int c = 0; c < mesh.corners; ++c) row.add(mesh.element(best)[c], shares[c]);
  });
}

Weights spreading_weights(const std::vector<Point>& sites, double reach,
                          std::span<const Point> points) {
  const geometry::NearestPoints nearest(sites);
  return geometry::build_rows(points.size(), [&](std::size_t point, SparseRow& row) {
    double total = 0;
    for (const int site : nearest.around(points[point], 8)) {
      const double weight = 1 - norm(sites[site] - points[point]) / reach;
      if (weight < 1e-4) break;
      row.add(site, weight);
      total += weight;
    }
    // Between close sites the weights sum to about 1, and are made to do so exactly.
    for (auto& entry : row.entries) entry.second /= std::max(total, 0.5);
  });
}

std::vector<int> neighbours_of(const std::vector<Point>& sites) {
  const geometry::NearestPoints nearest(sites);
  std::vector<int> neighbours;
  neighbours.reserve(sites.size());
  for (const Point& site : sites) neighbours.push_back(nearest.around(site, 2).back());
  return neighbours;
}

}  // namespace auricle::calibration
