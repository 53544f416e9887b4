#pragma once

#include <algorithm>

#include "cells/cell_model.hpp"
#include "simulation/laplacian.hpp"
#include "simulation/scheme.hpp"

namespace auricle::simulation {

/// One stage of a time step. Each array holds the model's variables, `stride` apart. Between stages
/// the potential is kept whole, because neighbours read it, and the gates as increments, which
/// would be lost to rounding if they were added to the gates.
struct Stage {
  const cells::CellModel& model;
  const Laplacian& laplacian;
  StageWeights<double> weights;
  std::size_t stride;
  const float* current;  ///< The stimulus at each node, or null.
  const float* start;
  const float* previous;  ///< Null in the first stage.
  const float* older;     ///< Null in the first two.
  float* next;            ///< `start` in the last stage; otherwise it may be `older`.

  /// The potential that this stage diffuses.
  [[nodiscard]] const float* potential() const { return previous != nullptr ? previous : start; }
};

/// Diffusion is found for this many nodes at a time, and waits in the first-level cache.
inline constexpr std::size_t kBlock = 1024;
using Block = std::array<float, kBlock + kGroup>;

/// `diffuse` for at most `kBlock` nodes, with zeros in the padding after the last.
inline void diffuse_block(const Laplacian& laplacian, const float* u, std::size_t begin,
                          std::size_t end, Block& out) {
  diffuse(laplacian, u, begin, end, out.data());
  std::fill_n(&out[end - begin], kGroup, 0.0F);
}

/// Takes the stage for the nodes from `begin`, which starts a group, up to `end`. Returns whether
/// they all stayed finite.
bool take_stage(const Stage& stage, std::size_t begin, std::size_t end);

}  // namespace auricle::simulation
