#include "geometry/subdivision.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory_resource>

namespace auricle::geometry {
namespace {

using Quadruple = std::array<int, 4>;

/// How one simplex is cut.
struct CutPattern {
  std::vector<Quadruple> weights;  ///< Barycentric, times the number of parts.
  std::vector<int> elements;
};

/// The corners of the simplices of the cut that begin at `point`. Each is a walk that moves one
/// unit of weight across each of the edges 0-1, 1-2 and 2-3, in some order.
std::vector<Quadruple> walks_from(const Quadruple& point, int corners) {
  std::vector<Quadruple> walks;
  std::array order{0, 1, 2};
  do {
    std::vector<Quadruple> walk{point};
    for (int k = 0; k < corners - 1 && walk.back()[order[k]] > 0; ++k) {
      walk.push_back(walk.back());
      --walk.back()[order[k]];
      ++walk.back()[order[k] + 1];
    }
    if (std::ssize(walk) == corners) walks.insert(walks.end(), walk.begin(), walk.end());
  } while (std::next_permutation(order.begin(), order.begin() + corners - 1));
  return walks;
}

CutPattern cut_pattern(int corners, int parts) {
  CutPattern pattern;
  std::map<Quadruple, int> numbers;
  const int layers = corners == 4 ? parts : 1;
  for (int z = 0; z < layers; ++z) {
    for (int y = z; y < parts; ++y) {
      for (int x = y; x < parts; ++x) {
        for (const Quadruple& weights : walks_from({parts - x, x - y, y - z, z}, corners)) {
          pattern.elements.push_back(numbers.emplace(weights, numbers.size()).first->second);
        }
      }
    }
  }
  pattern.weights.resize(numbers.size());
  for (const auto& [weights, number] : numbers) pattern.weights[number] = weights;
  return pattern;
}

/// The cut adds edges in one new direction, from the middle of 0-2 to the middle of 1-3. Orders the
/// corners so that these are shortest.
Quadruple best_order(const Mesh& mesh, std::size_t element) {
  Quadruple best{};
  std::ranges::copy(mesh.element(element), best.begin());
  if (mesh.corners == 3) return best;
  const auto diagonal = [&](const Quadruple& q) {
    return norm(mesh.nodes[q[0]] + mesh.nodes[q[2]] - mesh.nodes[q[1]] - mesh.nodes[q[3]]);
  };
  const auto [a, b, c, d] = best;
  for (const Quadruple& other : {Quadruple{a, c, b, d}, Quadruple{a, b, d, c}}) {
    if (diagonal(other) < 0.999 * diagonal(best)) best = other;
  }
  return best;
}

/// Gives a fine node its number when an element first asks for it.
class FineNodes {
 public:
  FineNodes(const Mesh& coarse, int parts, Subdivision& result)
      : coarse_(coarse),
        parts_(parts),
        result_(result),
        kept_(coarse.nodes.size(), -1),
        added_(parts > 1 ? coarse.nodes.size() : 0, &memory_) {}

  int number(const Quadruple& corners, const Quadruple& weights) {
    int& number = slot(corners, weights);
    if (number >= 0) return number;
    Point position;
    for (int k = 0; k < 4; ++k) {
      if (weights[k] == 0) continue;
      const double share = static_cast<double>(weights[k]) / parts_;
      position = position + share * coarse_.nodes[corners[k]];
      row_.add(corners[k], share);
    }
    row_.move_to(result_.to_fine);
    number = static_cast<int>(result_.mesh.nodes.size());
    result_.mesh.nodes.push_back(position);
    return number;
  }

  [[nodiscard]] int kept(std::size_t coarse_node) const { return kept_[coarse_node]; }

 private:
  /// Coarse nodes with their weights, sorted: the same from every element that shares the node.
  using Key = std::array<std::uint64_t, 4>;

  int& slot(const Quadruple& corners, const Quadruple& weights) {
    Key key{};
    for (int k = 0; k < 4; ++k) {
      if (weights[k] == parts_) return kept_[corners[k]];
      if (weights[k] > 0) key[k] = static_cast<std::uint64_t>(corners[k]) << 32 | weights[k];
    }
    std::ranges::sort(key, std::greater{});
    return added_[key.front() >> 32].try_emplace(key, -1).first->second;
  }

  const Mesh& coarse_;
  int parts_;
  Subdivision& result_;
  std::vector<int> kept_;
  std::pmr::monotonic_buffer_resource memory_;
  /// By their highest coarse node. One table for all would scatter neighbours through memory.
  std::pmr::vector<std::pmr::map<Key, int>> added_;
  SparseRow row_;
};

}  // namespace

Subdivision subdivide(const Mesh& mesh, int parts) {
  const CutPattern pattern = cut_pattern(mesh.corners, parts);
  const std::size_t children = pattern.elements.size() / mesh.corners;
  Subdivision result{.mesh = {.corners = mesh.corners}};
  Mesh& fine = result.mesh;
  fine.elements.reserve(mesh.element_count() * pattern.elements.size());
  FineNodes nodes(mesh, parts, result);
  std::vector<int> numbers(pattern.weights.size());
  for (std::size_t element = 0; element < mesh.element_count(); ++element) {
    const Quadruple corners = best_order(mesh, element);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      numbers[k] = nodes.number(corners, pattern.weights[k]);
    }
    for (const int local : pattern.elements) fine.elements.push_back(numbers[local]);
  }
  for (const Point& fibre : mesh.fibres) fine.fibres.insert(fine.fibres.end(), children, fibre);
  for (const int label : mesh.regions) fine.regions.insert(fine.regions.end(), children, label);
  result.to_coarse = build_rows(mesh.nodes.size(), [&](std::size_t node, SparseRow& row) {
    if (nodes.kept(node) >= 0) row.add(nodes.kept(node), 1);
  });
  return result;
}

Mesh with_elements_in_rows(const Mesh& mesh) {
  const double width = typical_edge(mesh);
  std::vector<std::pair<std::array<float, 3>, int>> places(mesh.element_count());
  for (int element = 0; element < std::ssize(places); ++element) {
    const Point centre = 1 / width * centroid(mesh, element);
    places[element] = {{std::floor(static_cast<float>(centre[2])),
                        std::floor(static_cast<float>(centre[1])), static_cast<float>(centre[0])},
                       element};
  }
  std::ranges::sort(places);
  Mesh sorted{.nodes = mesh.nodes, .corners = mesh.corners};
  for (const auto& [place, element] : places) {
    std::ranges::copy(mesh.element(element), std::back_inserter(sorted.elements));
    if (!mesh.fibres.empty()) sorted.fibres.push_back(mesh.fibres[element]);
    if (!mesh.regions.empty()) sorted.regions.push_back(mesh.regions[element]);
  }
  return sorted;
}

}  // namespace auricle::geometry
