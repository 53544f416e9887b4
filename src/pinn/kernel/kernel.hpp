#pragma once

#include <array>
#include <vector>

#include "cells/cell_model.hpp"
#include "pinn/kernel/jet.hpp"
#include "pinn/kernel/losses.hpp"
#include "pinn/kernel/network.hpp"

// The fused kernel. It takes one tile of points from the inputs to the weights' gradient while the
// tile stays in cache. The arithmetic is in jet.hpp and losses.hpp, which the GPU shares.
namespace auricle::pinn {

/// A few points with the same number of channels (see `Jet`), which also says what their loss is:
/// the squared misfit to `targets`, the squared flux through a wall, or the equations' penalty.
struct Tile {
  static constexpr int kMaxRows = 96;
  template <class T>
  using PerPoint = std::array<T, kMaxRows>;

  /// The most points that a tile holds: whole registers, for the equations' sake.
  static constexpr int capacity(int channels) { return kMaxRows / channels / kLine * kLine; }

  explicit Tile(const Network& network)
      : inputs(kMaxRows, static_cast<int>(network.encoder.inputs.size())) {}

  int channels = 1;
  int points = 0;
  Matrix inputs;  ///< [point * channels + channel][input]
  PerPoint<float> weights{};
  PerPoint<PerVariable> targets{};  ///< NaN for a variable with no target.
  PerPoint<Forcing<float>> forcing{};
};

/// The equations, and how their residuals are penalised.
struct Physics {
  cells::Equations equations;
  std::vector<double> parameters;      ///< The cell model's, then D.
  std::vector<std::size_t> estimated;  ///< The parameters whose gradient is wanted.
  PerVariable residual_scales{1, 1, 1, 1};
  float sharpness = 0;  ///< See `penalty`. At 0 it is the plain square.

  [[nodiscard]] std::vector<double> estimates() const;
};

/// The weights laid out for the backward pass: each layer's transpose, less its biases.
[[nodiscard]] std::vector<Matrix> transposed_layers(const Network& network);

/// One thread's memory for the kernel, and what the kernel leaves in it.
struct Workspace {
  explicit Workspace(const Network& network);

  Matrix scaled_inputs;
  Matrix phases;
  std::vector<Matrix> activations;  ///< The features, then each layer's result.
  std::array<Matrix, 2> adjoints;   ///< Of two neighbouring hidden layers.

  Matrix outputs;         ///< [point * channels + channel][variable], in the model's units.
  Matrix output_adjoint;  ///< The loss's gradient with respect to `outputs`.
  Tile::PerPoint<float> losses{};           ///< Before the tile's weights.
  Tile::PerPoint<PerVariable> residuals{};  ///< Of the equations, unscaled.

  /// `backward` and `score` add to these, and their reader resets them.
  std::vector<Matrix> gradient;
  std::vector<double> parameter_gradient;  ///< One for each of `Physics::estimated`.
};

/// Sets `outputs`.
void forward(const Network& network, const Tile& tile, Workspace& work);

/// After `forward`: sets `losses`, `residuals` and `output_adjoint`, adds to `parameter_gradient`,
/// and returns the weighted loss.
double score(const Physics& physics, const Tile& tile, Workspace& work);

/// After `score`: adds to `gradient`.
void backward(const Network& network, const std::vector<Matrix>& transposed, const Tile& tile,
              Workspace& work);

}  // namespace auricle::pinn
