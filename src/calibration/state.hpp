#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "simulation/laplacian.hpp"

namespace auricle::calibration {

using Vector = Eigen::VectorXf;

/// Each variable at each node, padded and aligned as the solver's kernels need it.
class State {
 public:
  State() = default;
  /// All zero.
  State(std::size_t variables, std::size_t nodes)
      : nodes_(nodes),
        stride_(simulation::padded_size(nodes)),
        groups_(variables * stride_ / kGroup) {}

  [[nodiscard]] std::size_t variables() const { return groups_.size() * kGroup / stride_; }
  [[nodiscard]] std::size_t nodes() const { return nodes_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] State zeros() const { return {variables(), nodes_}; }

  [[nodiscard]] float* data() { return groups_[2].values.data(); }
  [[nodiscard]] const float* data() const { return groups_[2].values.data(); }

  Eigen::Map<Vector> operator[](std::size_t variable) {
    return {data() + variable * stride_, static_cast<Eigen::Index>(nodes_)};
  }
  Eigen::Map<const Vector> operator[](std::size_t variable) const {
    return {data() + variable * stride_, static_cast<Eigen::Index>(nodes_)};
  }

 private:
  static constexpr std::size_t kGroup = simulation::kGroup;
  struct alignas(64) Group {
    std::array<float, kGroup> values{};
  };

  std::size_t nodes_ = 0;
  std::size_t stride_ = 1;
  std::vector<Group> groups_;
};

}  // namespace auricle::calibration
