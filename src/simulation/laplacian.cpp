#include "simulation/laplacian.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/blocks.hpp"
#include "core/random.hpp"

namespace auricle::simulation {
namespace {

struct Coupling {
  int lane;    ///< The node's place in its group.
  int term;    ///< The place among the node's own couplings.
  int offset;  ///< The neighbour, less `lane`.
  float weight;
};

/// The couplings of one group of nodes, and the better way to store them.
struct GroupLayout {
  GroupLayout(const geometry::SparseMatrix& stiffness, std::span<const double> mass,
              std::size_t group) {
    couplings.reserve(kGroup * kGroup);
    for (std::size_t row = group * kGroup; row < std::min((group + 1) * kGroup, mass.size());
         ++row) {
      add_row(stiffness, static_cast<int>(row), mass[row]);
    }
    consecutive = find_offsets(5 * terms / 2);
    if (consecutive) terms = static_cast<int>(offsets.size());
  }

  void add_row(const geometry::SparseMatrix& stiffness, int row, double mass) {
    const int lane = row % static_cast<int>(kGroup);
    const auto values = std::span(stiffness.values).first(stiffness.starts[row + 1]);
    double largest = 0;
    for (const double value : values.subspan(stiffness.starts[row]))
      largest = std::max(largest, value);
    int term = 0;
    for (std::size_t k = stiffness.starts[row]; k < values.size(); ++k) {
      // Right angles leave entries that are zero but for rounding.
      if (stiffness.columns[k] == row || std::abs(values[k]) <= 1e-9 * largest) continue;
      const int offset = stiffness.columns[k] - lane;
      couplings.push_back({lane, term++, offset, static_cast<float>(-values[k] / mass)});
    }
    terms = std::max(terms, term);
  }

  /// Gives up if there are more than `most`.
  bool find_offsets(int most) {
    offsets.reserve(most);
    for (const Coupling& coupling : couplings) {
      if (std::ranges::find(offsets, coupling.offset) != offsets.end()) continue;
      if (std::ssize(offsets) == most) return false;
      offsets.push_back(coupling.offset);
    }
    return true;
  }

  void store(int* neighbours, float* weights) const {
    if (consecutive) std::ranges::copy(offsets, neighbours);
    for (const auto& [lane, term, offset, weight] : couplings) {
      if (consecutive) {
        weights[(std::ranges::find(offsets, offset) - offsets.begin()) * kGroup + lane] = weight;
      } else {
        weights[term * kGroup + lane] = weight;
        neighbours[term * kGroup + lane] = offset + lane;
      }
    }
  }

  std::vector<Coupling> couplings;
  std::vector<int> offsets;
  int terms = 0;
  bool consecutive = false;
};

void find_equal_weights(Couplings& couplings) {
  std::span<const float> earlier;
  for (Couplings::Group& group : couplings.groups) {
    const auto own = std::span(couplings.weights).subspan(group.weights, group.terms * kGroup);
    if (earlier.empty() || !std::ranges::equal(own, earlier)) earlier = own;
    group.equal_weights = earlier.data() - couplings.weights.data();
  }
}

double gershgorin_bound(const Couplings& couplings) {
  double bound = 0;
  for (const Couplings::Group& group : couplings.groups) {
    // A row's diagonal and radius together are twice the sum of its positive weights.
    std::array<double, kGroup> sums{};
    for (std::size_t k = 0; k < group.terms * kGroup; ++k) {
      sums[k % kGroup] += 2 * std::max(couplings.weights[group.weights + k], 0.0F);
    }
    bound = std::max(bound, std::ranges::max(sums));
  }
  return bound;
}

/// Follows the largest value, not the sum of squares, so that a mode in one bad element shows soon.
double power_iteration(const Laplacian& laplacian, std::size_t nodes) {
  constexpr int kIterations = 40;
  std::vector<float> mode(padded_size(nodes));
  std::vector<float> image(mode.size());
  Random random(0);
  for (float& value : mode) value = static_cast<float>(random.uniform(-1, 1));
  float growth = 0;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    parallel_blocks(nodes, 1 << 14, [&](std::size_t begin, std::size_t end) {
      diffuse(laplacian, &mode[2 * kGroup], begin, end, &image[2 * kGroup + begin]);
    });
    float largest = std::numeric_limits<float>::min();
    for (const float value : image) largest = std::max(largest, std::abs(value));
    for (std::size_t i = 0; i < mode.size(); ++i) mode[i] = image[i] / largest;
    if (iteration >= kIterations - 8) growth = std::max(growth, largest);
  }
  return growth;
}

}  // namespace

Stencil::Stencil(const geometry::Grid& grid, const geometry::Point& diffusion, bool fourth_order)
    : dimension(grid.dimension), cells(grid.cells) {
  for (int axis = 0; axis < dimension; ++axis) {
    if (cells[axis] == 1) continue;
    const double rate = diffusion[axis] / (grid.spacing[axis] * grid.spacing[axis]);
    near[axis] = static_cast<float>(fourth_order ? rate * 16 / 12 : rate);
    far[axis] = static_cast<float>(fourth_order ? -rate / 12 : 0);
  }
}

Couplings::Couplings(const geometry::SparseMatrix& stiffness, std::span<const double> mass)
    : groups((mass.size() + kGroup - 1) / kGroup) {
  parallel_for(groups.size(), [&](std::size_t index) {
    const GroupLayout layout(stiffness, mass, index);
    groups[index] = {.terms = layout.terms, .consecutive = layout.consecutive};
  });
  Group end{};
  for (Group& group : groups) {
    group.weights = std::exchange(end.weights, end.weights + group.terms * kGroup);
    group.neighbours = end.neighbours;
    end.neighbours += group.terms * (group.consecutive ? 1 : kGroup);
  }
  neighbours.resize(end.neighbours);
  weights.resize(end.weights);
  parallel_for(groups.size(), [&](std::size_t index) {
    GroupLayout(stiffness, mass, index)
        .store(neighbours.data() + groups[index].neighbours,
               weights.data() + groups[index].weights);
  });
  find_equal_weights(*this);
}

void Couplings::scale(const std::function<float(std::size_t, std::size_t)>& factor) {
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Group& group = groups[index];
    const int* const others = neighbours.data() + group.neighbours;
    for (std::size_t k = 0; k < group.terms * kGroup; ++k) {
      float& weight = weights[group.weights + k];
      if (weight == 0) continue;  // Padding, whose neighbour may be no node.
      const std::size_t lane = k % kGroup;
      weight *=
          factor(index * kGroup + lane, group.consecutive ? others[k / kGroup] + lane : others[k]);
    }
  }
  find_equal_weights(*this);
}

double fastest_decay(const Laplacian& laplacian) {
  if (const auto* stencil = std::get_if<Stencil>(&laplacian)) {
    return 4.0 * (stencil->near[0] + stencil->near[1] + stencil->near[2]);
  }
  const auto& couplings = std::get<Couplings>(laplacian);
  return std::min(gershgorin_bound(couplings),
                  1.12 * power_iteration(laplacian, couplings.groups.size() * kGroup));
}

}  // namespace auricle::simulation
