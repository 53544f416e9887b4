#pragma once

#include <functional>

#include "simulation/case.hpp"
#include "simulation/laplacian.hpp"

namespace auricle::simulation {

/// A domain as the solver sees it: nodes, the diffusion between them, and their relation to the
/// domain's sites. That of a grid refers to the grid, which must outlive it.
struct Tissue {
  using Transfer = std::function<std::vector<float>(std::span<const float>)>;

  std::size_t nodes;
  Laplacian laplacian;
  std::function<geometry::Point(std::size_t node)> position;
  std::function<std::size_t(std::size_t node)> nearest_site;
  Transfer to_sites;    ///< A site that is not in the tissue gets NaN.
  Transfer from_sites;  ///< Empty if there is nothing better than `nearest_site`.
  /// The share of each node's tissue that lies in a shape. Empty on grids, whose cells are in or
  /// out.
  std::function<std::vector<float>(const geometry::Shape&)> coverage;
  std::vector<double> mass;  ///< Of each node. Empty on grids, whose nodes are all alike.
};

/// Whether one stencil serves every cell: no mask, regions or map, and any fibres along an axis.
[[nodiscard]] bool is_plain(const geometry::Grid& grid, const Diffusion& diffusion);

/// Interpolates through the `width` cells around `place`, which counts from the centre of the first
/// in a row of `cells`. The row is mirrored at its walls.
[[nodiscard]] geometry::SparseRow lagrange_weights(double place, int cells, int width);

/// Cuts each cell or edge into `parts`. Only a plain grid can be of `fourth_order`.
[[nodiscard]] Tissue grid_tissue(const geometry::Grid& grid, const Diffusion& diffusion, int parts,
                                 bool fourth_order);
[[nodiscard]] Tissue mesh_tissue(const geometry::Mesh& mesh, const Diffusion& diffusion, int parts);
[[nodiscard]] Tissue shell_tissue(const geometry::Shell& shell, const Diffusion& diffusion,
                                  double spacing);

/// The spacing of a shell that is cut into `parts`. With one, any coarser would not be round.
[[nodiscard]] inline double shell_spacing(const geometry::Shell& shell, double parts) {
  return shell.outer_radius / 10 / parts;
}

/// Scales each coupling by the geometric mean of the diffusion's map at its two ends.
[[nodiscard]] Tissue with_map(Tissue tissue, const Diffusion& diffusion);

}  // namespace auricle::simulation
