#include "calibration/imitation.hpp"

#include <Eigen/Cholesky>

namespace auricle::calibration {
namespace {

/// For each gate, [node][tangent]: the sum over time of its effect times the tangent's effect. The
/// first tangents are the gates' own.
std::vector<Eigen::MatrixXf> products_of_effects(Shot& shot, std::vector<Tangent> tangents) {
  const State& like = tangents.front().state;
  std::vector<Eigen::MatrixXf> products(like.variables() - 1,
                                        Eigen::MatrixXf::Zero(like.nodes(), tangents.size()));
  shot.push_locally(std::move(tangents), [&](std::span<const Tangent> effects) {
    for (std::size_t gate = 0; gate < products.size(); ++gate) {
      for (std::size_t t = 0; t < effects.size(); ++t) {
        products[gate].col(t) += effects[gate].state[0].cwiseProduct(effects[t].state[0]);
      }
    }
  });
  return products;
}

void subtract_best_fits(std::span<const Eigen::MatrixXf> products, std::span<State> gates) {
  const auto count = std::ssize(products);
  Eigen::VectorXd ridge(count);  // Leaves a gate alone where it has next to no effect.
  for (Eigen::Index g = 0; g < count; ++g) ridge[g] = 1e-4 * products[g].col(g).mean() + 1e-30;
  Eigen::MatrixXd rows(count, products.front().cols());
  for (Eigen::Index node = 0; node < products.front().rows(); ++node) {
    for (Eigen::Index g = 0; g < count; ++g) rows.row(g) = products[g].row(node).cast<double>();
    rows.diagonal() += ridge;
    const Eigen::MatrixXd fits = rows.leftCols(count).ldlt().solve(rows.rightCols(gates.size()));
    for (std::size_t c = 0; c < gates.size(); ++c) {
      for (Eigen::Index g = 0; g < count; ++g) gates[c][g + 1][node] -= fits(g, c);
    }
  }
}

}  // namespace

std::vector<State> cancelling_gates(Shot& shot, std::span<const Change> changes,
                                    const State& like) {
  constexpr int kPasses = 2;  // Neighbours do interact a little, which a second pass makes good.
  std::vector gates(changes.size(), like.zeros());
  for (int pass = 0; pass < kPasses; ++pass) {
    std::vector<Tangent> tangents;
    for (std::size_t gate = 1; gate < like.variables(); ++gate) {
      tangents.emplace_back(Change(), like.zeros()).state[gate].setOnes();
    }
    for (std::size_t c = 0; c < changes.size(); ++c) tangents.push_back({changes[c], gates[c]});
    subtract_best_fits(products_of_effects(shot, std::move(tangents)), gates);
  }
  return gates;
}

}  // namespace auricle::calibration
