#include <algorithm>
#include <memory>

#include "core/blocks.hpp"
#include "simulation/finite_volumes.hpp"
#include "simulation/tissue.hpp"

namespace auricle::simulation {
namespace {

using geometry::Grid;
using geometry::SparseMatrix;
using geometry::SparseRow;

/// Cubic interpolation between two rows of cells that span the same length, mirrored at the walls.
SparseMatrix cubic_weights(int from, int to) {
  return geometry::build_rows(to, [&](std::size_t cell, SparseRow& row) {
    row = lagrange_weights((static_cast<double>(cell) + 0.5) * from / to - 0.5, from, 4);
  });
}

/// Sets `kCount` neighbouring values. Their sums stay in registers.
template <int kCount>
void weigh(const SparseMatrix& weights, std::size_t row, const float* from, std::size_t stride,
           float* to) {
  std::array<float, kCount> sums{};
  for (int k = weights.starts[row]; k < weights.starts[row + 1]; ++k) {
    const auto weight = static_cast<float>(weights.values[k]);
    const float* const line = from + weights.columns[k] * stride;
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) sums[i] += weight * line[i];
  }
  std::ranges::copy(sums, to);
}

/// Applies `weights` along the axis of `length` values that lie `stride` apart.
std::vector<float> resample_axis(std::span<const float> values, const SparseMatrix& weights,
                                 std::size_t length, std::size_t stride) {
  const std::size_t sheets = values.size() / (length * stride);
  std::vector<float> result(sheets * weights.rows() * stride);
  const auto fill_lines = [&](std::size_t begin, std::size_t end) {
    const float* sheet = &values[begin / weights.rows() * length * stride];
    for (std::size_t line = begin, row = begin % weights.rows(); line < end; ++line, ++row) {
      if (row == weights.rows()) {
        row = 0;
        sheet += length * stride;
      }
      float* const to = &result[line * stride];
      std::size_t i = 0;
      for (; i + 16 <= stride; i += 16) weigh<16>(weights, row, sheet + i, stride, to + i);
      for (; i < stride; ++i) weigh<1>(weights, row, sheet + i, stride, to + i);
    }
  };
  parallel_blocks(result.size() / stride, (1 << 15) / stride + 1, fill_lines);
  return result;
}

Tissue::Transfer resampler(const Grid& from, const Grid& to) {
  std::vector<SparseMatrix> weights;
  for (int axis = 0; axis < from.dimension && from.cells != to.cells; ++axis) {
    weights.push_back(cubic_weights(from.cells[axis], to.cells[axis]));
  }
  return [weights, cells = from.cells](std::span<const float> values) {
    if (weights.empty()) return std::vector(values.begin(), values.end());
    const std::array<std::size_t, 3> strides{1, 1UL * cells[0], 1UL * cells[0] * cells[1]};
    std::vector<float> result;
    for (std::size_t axis = weights.size(); axis-- > 0; values = result) {
      result = resample_axis(values, weights[axis], cells[axis], strides[axis]);
    }
    return result;
  };
}

Tissue plain_tissue(const Grid& grid, const Diffusion& diffusion, int parts, bool fourth_order) {
  const Grid fine = finer_box(grid, parts);
  const geometry::Tensor tensor = diffusion.in_cell(grid, 0, {});
  return {.nodes = fine.size(),
          .laplacian = Stencil(fine, {tensor[0][0], tensor[1][1], tensor[2][2]}, fourth_order),
          .position = [fine](std::size_t node) { return fine.centre(fine.cell(node)); },
          .nearest_site = [&grid, fine, parts](
                              std::size_t node) { return parent(grid, fine.cell(node), parts); },
          .to_sites = resampler(fine, grid),
          .from_sites = resampler(grid, fine)};
}

/// Each site is the mean of the fine cells that touch its centre.
SparseMatrix central_cells(const Grid& grid, const FineCells& cells) {
  const int corners = 1 << grid.dimension;
  return geometry::build_rows(grid.size(), [&](std::size_t site, SparseRow& row) {
    for (int corner = 0; corner < corners && grid.is_tissue(grid.cell(site)); ++corner) {
      Grid::Cell cell = grid.cell(site);
      for (int axis = 0; axis < grid.dimension; ++axis) {
        cell[axis] = cell[axis] * cells.parts() + (cells.parts() - (corner >> axis & 1)) / 2;
      }
      row.add(cells.node_at(cell), 1.0 / corners);
    }
  });
}

Tissue general_tissue(const Grid& grid, const Diffusion& diffusion, int parts) {
  const auto cells = std::make_shared<FineCells>(grid, parts);
  return {
      .nodes = cells->size(),
      .laplacian = Couplings(stiffness(*cells, diffusion), std::vector<double>(cells->size(), 1)),
      .position = [cells](std::size_t node) { return cells->box().centre(cells->cell(node)); },
      .nearest_site = [&grid, cells,
                       parts](std::size_t node) { return parent(grid, cells->cell(node), parts); },
      .to_sites = [weights = central_cells(grid, *cells)](
                      std::span<const float> values) { return interpolate(weights, values); }};
}

}  // namespace

SparseRow lagrange_weights(double place, int cells, int width) {
  SparseRow row;
  const int first = static_cast<int>(std::floor(place)) + 1 - width / 2;
  for (int i = first; i < first + width; ++i) {
    double weight = 1;
    for (int j = first; j < first + width; ++j) weight *= i == j ? 1 : (place - j) / (i - j);
    const auto cell = std::clamp<std::ptrdiff_t>(mirrored(i, cells), 0, cells - 1);
    if (std::abs(weight) > 1e-7) row.add(static_cast<int>(cell), weight);
  }
  return row;
}

bool is_plain(const Grid& grid, const Diffusion& diffusion) {
  if (!grid.mask.empty() || !diffusion.regions.empty() || !diffusion.map.empty()) return false;
  return diffusion.anisotropy() == 1 ||
         (grid.fibres.empty() &&
          std::ranges::count(diffusion.fibre.value_or(geometry::Point{1}), 0) == 2);
}

Tissue grid_tissue(const Grid& grid, const Diffusion& diffusion, int parts, bool fourth_order) {
  return is_plain(grid, diffusion) ? plain_tissue(grid, diffusion, parts, fourth_order)
                                   : with_map(general_tissue(grid, diffusion, parts), diffusion);
}

}  // namespace auricle::simulation
