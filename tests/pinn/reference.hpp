#pragma once

#include <cmath>
#include <vector>

#include "pinn/domain/flat.hpp"
#include "pinn/kernel/kernel.hpp"

// The network and its losses in plain double precision, with derivatives by finite differences.
// It shares no arithmetic with the kernel but the cell models' rates.
namespace auricle::pinn::reference {

using Vector = std::vector<double>;

/// One weight moved by an amount too small for a float to hold.
struct Nudge {
  std::size_t layer = 0;
  int row = 0;
  int col = 0;
  double by = 0;
};

inline Vector features(const Encoder& encoder, Vector inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = encoder.inputs[i].offset + encoder.inputs[i].scale * inputs[i];
  }
  const int waves = encoder.frequencies.cols();
  Vector all(encoder.wave_features());
  for (int wave = 0; wave < waves; ++wave) {
    double phase = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      phase += encoder.frequencies[i][wave] * inputs[i];
    all[wave] = std::sin(phase);
    if (encoder.cosines) all[waves + wave] = std::cos(phase);
  }
  all.insert(all.end(), inputs.begin(), inputs.end());
  return all;
}

inline Vector outputs(const Network& network, const Vector& inputs, const Nudge& nudge = {}) {
  Vector x = features(network.encoder, inputs);
  for (std::size_t l = 0; l < network.layers.size(); ++l) {
    const Matrix& layer = network.layers[l];
    x.push_back(1);
    Vector y(layer.cols());
    for (int i = 0; i < layer.rows(); ++i) {
      for (int j = 0; j < layer.cols(); ++j) y[j] += x[i] * layer[i][j];
    }
    if (l == nudge.layer) y[nudge.col] += x[nudge.row] * nudge.by;
    if (l + 1 < network.layers.size()) {
      for (double& sum : y) sum = std::tanh(sum);
    }
    x = y;
  }
  for (std::size_t v = 0; v < x.size(); ++v) {
    x[v] = network.outputs[v].offset + network.outputs[v].scale * x[v];
  }
  return x;
}

/// What the equations need at one point, whose inputs are x, y, z as far as there are any, then t.
struct Derivatives {
  Vector state;
  Vector rate;
  double laplacian = 0;  ///< Of the potential, with the diffusion tensor.
};

inline Derivatives derivatives(const Network& network, const Vector& at,
                               const geometry::Tensor& tensor, const Nudge& nudge = {}) {
  constexpr double kStep = 1e-3;
  const std::size_t time = at.size() - 1;
  const auto moved = [&](std::size_t i, double di, std::size_t j, double dj) {
    Vector inputs = at;
    inputs[i] += di * kStep;
    inputs[j] += dj * kStep;
    return outputs(network, inputs, nudge);
  };
  Derivatives found{.state = moved(0, 0, 0, 0), .rate = moved(time, 1, 0, 0)};
  const Vector earlier = moved(time, -1, 0, 0);
  for (std::size_t v = 0; v < earlier.size(); ++v) {
    found.rate[v] = (found.rate[v] - earlier[v]) / (2 * kStep);
  }
  for (std::size_t i = 0; i < time; ++i) {
    for (std::size_t j = 0; j < time; ++j) {
      const double twist = moved(i, 1, j, 1)[0] - moved(i, 1, j, -1)[0] - moved(i, -1, j, 1)[0] +
                           moved(i, -1, j, -1)[0];
      found.laplacian += tensor[i][j] * twist / (4 * kStep * kStep);
    }
  }
  return found;
}

inline double equation_loss(const Derivatives& at, cells::CellModel model, const Physics& physics,
                            const Forcing<float>& forcing) {
  model.values.assign(physics.parameters.begin(), physics.parameters.end() - 1);
  const Vector rates = model.rates(at.state);
  double loss = 0;
  for (std::size_t v = 0; v < rates.size(); ++v) {
    double residual = at.rate[v] - rates[v];
    if (v == 0) residual -= physics.parameters.back() * at.laplacian + forcing.current;
    if (v == 0 && forcing.held == 1) residual = at.state[0] - forcing.level;
    if (v > 0 && forcing.frees_gates == 1) continue;
    const double r = physics.residual_scales[v] * residual * physics.sharpness;
    loss += 2 * (std::sqrt(1 + r * r) - 1) / (physics.sharpness * physics.sharpness);
  }
  return loss;
}

inline Vector inputs_of(const Tile& tile, int point) {
  const float* const row = tile.inputs[point * tile.channels];
  return {row, row + tile.inputs.cols()};
}

inline geometry::Tensor tensor_of(const Fibres& fibres) {
  return geometry::fibre_tensor(fibres.direction, 1, fibres.across);
}

/// The unweighted loss at a tile's point in a box.
inline double point_loss(const Network& network, const cells::CellModel& model,
                         const Physics& physics, const Fibres& fibres, const Tile& tile, int p,
                         const Nudge& nudge) {
  Vector at = inputs_of(tile, p);
  if (tile.channels > 2) {
    return equation_loss(derivatives(network, at, tensor_of(fibres), nudge), model, physics,
                         tile.forcing[p]);
  }
  const Vector state = outputs(network, at, nudge);
  if (tile.channels == 2) {
    for (std::size_t i = 0; i < at.size(); ++i) at[i] += 1e-6 * tile.inputs[2 * p + 1][i];
    return std::pow((outputs(network, at, nudge)[0] - state[0]) / 1e-6, 2);
  }
  double loss = 0;
  for (std::size_t v = 0; v < state.size(); ++v) {
    if (!std::isnan(tile.targets[p][v])) loss += std::pow(state[v] - tile.targets[p][v], 2);
  }
  return loss;
}

}  // namespace auricle::pinn::reference
