#pragma once

#include "pinn/gpu/jobs.hpp"

// Where a network's numbers lie in the GPU's arrays.
namespace auricle::pinn::gpu {

/// The unknowns and the scratch memory, with no pointers yet.
struct Layout {
  /// `channels` is the most that a point has.
  Layout(const Network& network, int estimates, int channels);

  Unknowns unknowns{};
  Scratch scratch{};
  int squares_size = 0;  ///< Of the covariances, or the bases.
  int threads;           ///< In a block of a pass.
};

}  // namespace auricle::pinn::gpu
