#pragma once

#include "geometry/sparse.hpp"
#include "report/page.hpp"
#include "simulation/case.hpp"

namespace auricle::report {

/// The tissue as the page draws it: few enough points, on a line, a sheet or a surface.
struct Canvas {
  simulation::Domain shape;  ///< A grid of one or two dimensions, or a mesh of triangles.
  std::vector<geometry::Point> points;
  geometry::SparseMatrix from_sites;  ///< Interpolates from the sites of the tissue.
  bool solid = false;                 ///< Whether it is only the outside of the tissue.

  [[nodiscard]] bool is_line() const;
  /// False for the points of a sheet that lie outside the tissue.
  [[nodiscard]] bool is_tissue(std::size_t point) const;
};

[[nodiscard]] Canvas canvas_of(const simulation::Domain& domain);

/// A flat mesh becomes a sheet, whose pixels are matched to `lattice` if that is given.
[[nodiscard]] Canvas canvas_of(const geometry::Mesh& mesh,
                               std::optional<geometry::Grid::Cell> lattice);

/// Cells fine enough for a picture of the box. On a sheet they subdivide `lattice`, if given.
[[nodiscard]] geometry::Grid picture_grid(const geometry::Box& box, int dimension,
                                          std::optional<geometry::Grid::Cell> lattice);

[[nodiscard]] Json tissue_json(const Canvas& canvas);

}  // namespace auricle::report
