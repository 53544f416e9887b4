#pragma once

#include <array>

#include "pinn/kernel/matrix.hpp"
#include "pinn/training/adam.hpp"

namespace auricle::pinn {

struct OptimiserOptions {
  /// SOAP (Vyas et al. 2024) is Adam in the eigenbasis of the gradients' row and column
  /// covariances. Without the rotation it is plain Adam.
  bool rotate = true;
  float momentum_decay = 0.95F;
  float variance_decay = 0.99F;

  /// Steps count from 1.
  [[nodiscard]] Adam adam_at(int step, float rate) const;
  /// The eigenvectors move slowly once the first gradients are in.
  [[nodiscard]] bool refreshes_at(int step) const {
    return rotate && (step <= 8 || step % 50 == 0);
  }
};

constexpr OptimiserOptions kEstimateOptimiser{.rotate = false};

/// What the optimiser remembers of one layer.
struct Moments {
  /// The layer's rows, or its columns.
  struct Side {
    Matrix covariance;
    Matrix basis;  ///< Its columns approach the covariance's eigenvectors.
    Matrix inverse_basis;
  };

  Matrix mean;      ///< Of the rotated gradient,
  Matrix variance;  ///< and of its square.
  std::array<Side, 2> sides;
  int steps = 0;
};

[[nodiscard]] Moments first_moments(const Matrix& layer);

/// Takes steps for layers of one shape. It holds only scratch memory.
class Optimiser {
 public:
  Optimiser(const OptimiserOptions& options, const Matrix& layer);

  /// Where the caller puts the gradient. `step` overwrites it.
  Matrix& gradient() { return gradient_; }

  void step(float rate, Moments& moments, Matrix& layer);

  /// The part of a few steps that turns the bases towards the covariances' eigenvectors.
  void refresh_bases(Moments& moments);

 private:
  void track_covariances(Moments& moments);
  void rotate(const Moments& moments, Matrix& m);
  void rotate_back(const Moments& moments, Matrix& m);

  OptimiserOptions options_;
  Matrix gradient_;
  Matrix product_;
  Matrix transposed_;
};

}  // namespace auricle::pinn
