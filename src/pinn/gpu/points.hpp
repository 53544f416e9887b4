#pragma once

#include "pinn/gpu/buffer.hpp"
#include "pinn/gpu/jobs.hpp"
#include "pinn/training/objective.hpp"

namespace auricle::pinn::gpu {

/// All that a GPU's threads need to draw the points of a problem.
class Points {
 public:
  Points(const Problem& problem, const Recipe& recipe, Gpu& gpu);

  /// Has `pass` draw the objective's batches.
  void serve(const Objective& objective, const Network& network, Pass& pass);

 private:
  void describe_places(const Problem& problem, const Recipe& recipe);
  void describe_start(const Objective& objective, const Network& network, Places& places);

  Gpu& gpu_;
  Buffer<double> times_;
  Buffer<float> values_;
  Buffer<Pulses::Train> trains_;
  Buffer<double> onsets_;
  Pulses pulses_;
  Buffer<float> inside_;
  Buffer<char> covered_;
  Buffer<float> on_walls_;

  // Those of one window.
  Buffer<std::uint32_t> sites_;
  Buffer<Samples::Run> runs_;
  Buffer<std::uint32_t> shortcuts_;
  Buffer<float> starts_;
  Buffer<PerVariable> start_targets_;
  PerTerm<Buffer<Strata::Draw>> decks_;
  PerTerm<Buffer<Finding>> findings_;
};

}  // namespace auricle::pinn::gpu
