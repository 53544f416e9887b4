#pragma once

#include <hwy/aligned_allocator.h>

#include <optional>
#include <span>
#include <vector>

#include "simulation/stage.hpp"

namespace auricle::simulation {

/// What is being done to the tissue during a step.
struct Forcing {
  struct Clamp {
    std::span<const int> nodes;
    float value;
  };

  std::vector<float> current;  ///< For each node and `kGroup` more, or empty.
  std::vector<Clamp> clamps;
};

/// Holds the state of every node, in single precision, and moves it on in time. The result does not
/// depend on the number of threads.
class Stepper {
 public:
  /// Starts at rest. `model` and `laplacian` must outlive it.
  Stepper(const cells::CellModel& model, const Laplacian& laplacian, std::size_t nodes);

  /// Sets the length of the steps to come, and how many stages each takes.
  void set_step(double time_step, int stages) { weights_ = stage_weights(stages, time_step); }

  /// Takes one step. Returns the first node that is not finite, if there is one.
  [[nodiscard]] std::optional<std::size_t> step(const Forcing& forcing = {});

  /// The values of one of the model's variables.
  [[nodiscard]] std::span<float> values(std::size_t variable) const {
    return {array(0) + variable * stride_, nodes_};
  }

 private:
  /// 0 is the state, and 1 and 2 hold stages.
  [[nodiscard]] float* array(std::size_t index) const { return arrays_[index].get() + 2 * kGroup; }
  void allocate_array();
  [[nodiscard]] bool run(const Stage& stage) const;
  [[nodiscard]] std::size_t first_bad_node(const float* variables) const;

  const cells::CellModel& model_;
  const Laplacian& laplacian_;
  std::size_t nodes_;
  std::size_t stride_;
  std::vector<StageWeights<double>> weights_;
  std::vector<hwy::AlignedFreeUniquePtr<float[]>> arrays_;
};

}  // namespace auricle::simulation
