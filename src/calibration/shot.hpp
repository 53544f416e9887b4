#pragma once

#include "calibration/timeline.hpp"

namespace auricle::calibration {

/// Consecutive frames of a recording.
struct Frames {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Moves the potential the share `gain` of the way to a frame. Returns the samples less the
/// potential before that, and 0 where one is missing.
Vector correct(const Rig& rig, std::size_t frame, float gain, State& state);

/// A simulation through some frames, corrected at each, and the derivative of what it predicts.
/// Samples, predictions and their weights are [frame][site].
class Shot {
 public:
  /// A checkpoint is kept every `checkpoint_steps`. With 0 there are none, and no derivatives.
  Shot(const Rig& rig, Frames frames, int checkpoint_steps);

  /// The samples less their predictions, or NaN if the simulation diverges. Derivatives are then
  /// about this run, so `dynamics` must last.
  [[nodiscard]] Vector run(const Dynamics& dynamics, State state, float gain);

  /// The change in the predictions along each tangent.
  [[nodiscard]] std::vector<Vector> push(std::vector<Tangent> tangents);

  /// Carries the tangents along, but shows them to `visit` every few steps and then clears their
  /// potential, which is therefore the local effect of those steps alone.
  void push_locally(std::vector<Tangent> tangents,
                    const std::function<void(std::span<const Tangent>)>& visit);

  struct Gradient {
    State start;
    Vector samples;  ///< Through the corrections.
    Vector map;      ///< For the logarithm of D at each node, if the case has a map of it.
  };

  /// The gradient of the predictions' weighted sum.
  [[nodiscard]] Gradient pull(const Vector& weights);

  /// 1 for each sample, or 0 if it is missing.
  [[nodiscard]] const Vector& present() const { return present_; }

 private:
  [[nodiscard]] auto frame_of(auto& samples, std::size_t stop) const {
    return samples.segment(stop * sites_, sites_);
  }

  const Rig& rig_;
  Frames frames_;
  Eigen::Index sites_;
  Timeline timeline_;
  Vector present_;
  float gain_ = 0;
  std::optional<Flow> flow_;
  std::vector<State> checkpoints_;  ///< The state as each leg's steps begin.
};

}  // namespace auricle::calibration
