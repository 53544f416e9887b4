#include "report/canvas.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "geometry/finite_elements.hpp"
#include "geometry/nearest.hpp"
#include "report/arrays.hpp"
#include "report/surface.hpp"

namespace auricle::report {
namespace {

using geometry::Grid;
using geometry::Mesh;
using geometry::Point;
using geometry::SparseRow;

constexpr std::size_t kMostOnLine = 500;
constexpr std::size_t kMostOnSheet = 128 * 128;
constexpr std::size_t kMostOnSurface = 12'000;
constexpr int kSphereParts = 28;

bool is_small_enough(const Grid& grid) {
  const auto [x, y, z] = grid.cells;
  if (grid.dimension < 3) return grid.size() <= (grid.dimension == 1 ? kMostOnLine : kMostOnSheet);
  return 2.0 * x * y + 2.0 * y * z + 2.0 * z * x < kMostOnSurface;
}

/// The same box in cells that are a whole number of times larger. It has no mask.
Grid thinned(const Grid& grid) {
  Grid coarse = geometry::finer_box(grid, 1);
  for (int stride = 2; !is_small_enough(coarse); ++stride) {
    for (int axis = 0; axis < grid.dimension; ++axis) {
      coarse.cells[axis] = (grid.cells[axis] + stride - 1) / stride;
      coarse.spacing[axis] = grid.spacing[axis] * grid.cells[axis] / coarse.cells[axis];
    }
  }
  return coarse;
}

/// The cell of `grid` that holds the centre of a cell of `coarse`.
Grid::Cell cell_under(const Grid& grid, const Grid& coarse, std::size_t index) {
  Grid::Cell cell = coarse.cell(index);
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<int>((cell[axis] + 0.5) * grid.cells[axis] / coarse.cells[axis]);
  }
  return cell;
}

/// `weigh` leaves the row of a pixel empty if it is not tissue.
Canvas image_canvas(Grid image, const std::function<void(std::size_t, SparseRow&)>& weigh) {
  Canvas canvas{.points = simulation::sites_of(image),
                .from_sites = geometry::build_rows(image.size(), weigh)};
  for (std::size_t pixel = 0; pixel < canvas.points.size(); ++pixel) {
    image.mask.push_back(canvas.from_sites.starts[pixel] < canvas.from_sites.starts[pixel + 1]);
  }
  canvas.shape = std::move(image);
  return canvas;
}

Canvas surface_canvas(Surface whole, bool solid) {
  const Surface surface = simplified(std::move(whole), kMostOnSurface);
  if (surface.sites.empty()) throw std::runtime_error("it is in too many pieces to simplify");
  const auto pick = [&](std::size_t node, SparseRow& row) { row.add(surface.sites[node], 1); };
  return {surface.mesh, surface.mesh.nodes, geometry::build_rows(surface.sites.size(), pick),
          solid};
}

Canvas canvas_for(const Grid& grid) {
  // Larger cells would put holes in the thin walls of a mask.
  if (grid.dimension == 3 && !grid.mask.empty()) return surface_canvas(outside_of(grid), true);
  const Grid coarse = thinned(grid);
  if (grid.dimension == 3) {
    Surface surface = outside_of(coarse);
    for (int& site : surface.sites)
      site = static_cast<int>(grid.index(cell_under(grid, coarse, site)));
    return surface_canvas(std::move(surface), true);
  }
  return image_canvas(coarse, [&](std::size_t pixel, SparseRow& row) {
    const Grid::Cell cell = cell_under(grid, coarse, pixel);
    if (grid.is_tissue(cell)) row.add(static_cast<int>(grid.index(cell)), 1);
  });
}

Canvas canvas_for(const Mesh& mesh) { return canvas_of(mesh, std::nullopt); }

/// The outer sphere. Its points take the mean of the nearest sites, which lie inside the wall.
Canvas canvas_for(const geometry::Shell& shell) {
  Mesh sphere = geometry::icosphere(kSphereParts);
  for (Point& node : sphere.nodes) node = shell.outer_radius * node;
  const geometry::NearestPoints sites(geometry::sites_of(shell));
  const auto blend = [&](std::size_t node, SparseRow& row) {
    const std::vector<int> nearest = sites.around(sphere.nodes[node], 3);
    for (const int site : nearest) row.add(site, 1.0 / static_cast<double>(nearest.size()));
  };
  return {sphere, sphere.nodes, geometry::build_rows(sphere.nodes.size(), blend), true};
}

/// For each pixel, the corners of the triangle over its centre, with their weights.
std::vector<SparseRow> rasterised(const Mesh& mesh, const Grid& image) {
  std::vector<SparseRow> rows(image.size());
  for (std::size_t t = 0; t < mesh.element_count(); ++t) {
    const std::span corners = mesh.element(t);
    const std::array at{mesh.nodes[corners[0]], mesh.nodes[corners[1]], mesh.nodes[corners[2]]};
    const geometry::Box box = geometry::bounds(at);
    const auto pixel_at = [&](const Point& place, int axis) {
      const double count = (place[axis] - image.origin[axis]) / image.spacing[axis];
      return std::clamp(static_cast<int>(count), 0, image.cells[axis] - 1);
    };
    for (int y = pixel_at(box.low, 1); y <= pixel_at(box.high, 1); ++y) {
      for (int x = pixel_at(box.low, 0); x <= pixel_at(box.high, 0); ++x) {
        const geometry::Barycentric shares = barycentric(mesh, t, image.centre({x, y, 0}));
        SparseRow& row = rows[image.index({x, y, 0})];
        if (std::ranges::min(shares) < -1e-6 || !row.entries.empty()) continue;
        for (int k = 0; k < 3; ++k) row.add(corners[k], shares[k]);
      }
    }
  }
  return rows;
}

}  // namespace

bool Canvas::is_line() const {
  const auto* const grid = std::get_if<Grid>(&shape);
  return grid != nullptr && grid->dimension == 1;
}

bool Canvas::is_tissue(std::size_t point) const {
  const auto* const grid = std::get_if<Grid>(&shape);
  return grid == nullptr || grid->mask[point] != 0;
}

Canvas canvas_of(const simulation::Domain& domain) {
  return std::visit([](const auto& each) { return canvas_for(each); }, domain);
}

Canvas canvas_of(const Mesh& mesh, std::optional<Grid::Cell> lattice) {
  const geometry::Box box = geometry::bounds(mesh.nodes);
  if (box.high[2] - box.low[2] > 1e-6 * norm(box.high - box.low) || mesh.corners == 4) {
    return surface_canvas(outside_of(mesh), mesh.corners == 4);
  }
  const Grid image = thinned(picture_grid(box, 2, lattice));
  const std::vector<SparseRow> rows = rasterised(mesh, image);
  Canvas canvas =
      image_canvas(image, [&](std::size_t pixel, SparseRow& row) { row = rows[pixel]; });
  for (Point& point : canvas.points) point[2] = box.low[2];
  return canvas;
}

Grid picture_grid(const geometry::Box& box, int dimension, std::optional<Grid::Cell> lattice) {
  const Point sides = box.high - box.low;
  const auto [x, y, z] = std::array<double, 3>(sides);
  const double spacing = dimension == 1   ? x / 300
                         : dimension == 2 ? std::sqrt(x * y / 10'000)
                                          : std::sqrt((x * y + y * z + z * x) / 3000);
  Grid grid{.dimension = dimension, .origin = box.low};
  for (int axis = 0; axis < dimension; ++axis) {
    grid.cells[axis] = static_cast<int>(std::clamp(std::round(sides[axis] / spacing), 1.0, 1e4));
    if (lattice && dimension == 2) {
      const double parts = std::ceil(60 / std::sqrt(1.0 * (*lattice)[0] * (*lattice)[1]));
      grid.cells[axis] = (*lattice)[axis] * static_cast<int>(parts);
    }
    grid.spacing[axis] = sides[axis] / grid.cells[axis];
  }
  return grid;
}

Json tissue_json(const Canvas& canvas) {
  Json tissue{{"kind", "surface"}, {"solid", canvas.solid}, {"points", point_array(canvas.points)}};
  if (const auto* const mesh = std::get_if<Mesh>(&canvas.shape)) {
    tissue["triangles"] = triangle_array(mesh->elements);
    return tissue;
  }
  const Grid& grid = std::get<Grid>(canvas.shape);
  tissue["kind"] = canvas.is_line() ? "line" : "sheet";
  for (int axis = 0; axis < 2; ++axis) {
    tissue["cells"].push_back(grid.cells[axis]);
    tissue["low"].push_back(grid.origin[axis]);
    tissue["high"].push_back(grid.origin[axis] + grid.cells[axis] * grid.spacing[axis]);
  }
  return tissue;
}

}  // namespace auricle::report
