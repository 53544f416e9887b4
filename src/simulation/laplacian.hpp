#pragma once

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "geometry/grid.hpp"
#include "geometry/sparse.hpp"

// Discrete forms of div(D grad u) with no-flux walls.
namespace auricle::simulation {

/// Kernels work on whole groups of this many nodes, the widest SIMD register of floats.
inline constexpr std::size_t kGroup = 16;

constexpr std::size_t whole_groups(std::size_t nodes) {
  return (nodes + kGroup - 1) / kGroup * kGroup;
}

/// The room that a variable needs, with the two groups on either side that `diffuse` may read.
constexpr std::size_t padded_size(std::size_t nodes) { return whole_groups(nodes) + 4 * kGroup; }

/// The cell that stands in for cell `i`, which may lie up to two cells beyond a wall.
inline std::ptrdiff_t mirrored(std::ptrdiff_t i, std::ptrdiff_t count) {
  return count == 1 ? 0 : std::min(i < 0 ? -1 - i : i, 2 * count - 1 - i);
}

/// A stencil of five points along each axis of a plain grid, mirrored at the walls.
struct Stencil {
  /// `diffusion` is the value along each axis.
  Stencil(const geometry::Grid& grid, const geometry::Point& diffusion, bool fourth_order);

  int dimension;
  geometry::Grid::Cell cells;
  std::array<float, 3> near{};  ///< For each axis, the weight of the next cells.
  std::array<float, 3> far{};   ///< The weight of the cells after those.
};

/// Any other domain. Each group of nodes has some terms, and a term gives each node of the group
/// one neighbour and its weight.
struct Couplings {
  struct Group {
    std::size_t weights;  ///< Where its weights begin.
    /// Where they, or an earlier group's equal ones, begin. In uniform tissue these stay in cache.
    std::size_t equal_weights;
    std::size_t neighbours;  ///< Where its neighbours begin.
    int terms;
    /// Whether each term's neighbours are consecutive nodes, as in the regular parts of a mesh.
    /// Only the first is then stored, and they load several times faster.
    bool consecutive;
  };

  Couplings(const geometry::SparseMatrix& stiffness, std::span<const double> mass);

  /// Multiplies each weight by the factor for its node and neighbour.
  void scale(const std::function<float(std::size_t node, std::size_t neighbour)>& factor);

  std::vector<Group> groups;
  std::vector<int> neighbours;
  std::vector<float> weights;
};

using Laplacian = std::variant<Stencil, Couplings>;

/// Fills `out` for the nodes from `begin`, which starts a group, up to `end`. It may read two
/// groups before and after `u`, and write one group after its last value.
void diffuse(const Laplacian& laplacian, const float* u, std::size_t begin, std::size_t end,
             float* out);

/// The decay rate of the fastest mode, with a margin where it is an estimate.
[[nodiscard]] double fastest_decay(const Laplacian& laplacian);

}  // namespace auricle::simulation
