#pragma once

#include <functional>
#include <memory>

#include "pinn/training/objective.hpp"
#include "pinn/training/state.hpp"

namespace auricle::pinn {

/// What a round of training works on: copies, which replace the state's at its end.
struct Turn {
  std::size_t window;
  Network network;
  Learner learner;  ///< Its layers are in `network` for now.
  Estimates estimates;
  int step;
};

/// A batch, and what its terms weigh.
struct Batch {
  Random random;
  PerTerm<double> weights;
};

struct Step {
  Batch batch;
  double rate;
  double parameter_rate;  ///< At 0 the estimates and their moments stay as they are.
};

/// The hardware that does a training's arithmetic. What to do, and when, is the trainer's choice.
class Device {
 public:
  /// Told how many of the steps are done, and each term's recent loss. It may throw.
  using Report = std::function<void(int steps, const PerTerm<double>& losses)>;

  /// Gives each term's mean loss, and the gradient of their weighted sum. `unknowns` are the layers
  /// and then the estimates' logarithms.
  using Loss = std::function<PerTerm<double>(const std::vector<Matrix>& unknowns,
                                             std::vector<Matrix>& gradient)>;

  virtual ~Device() = default;

  /// Takes the steps. Returns each term's mean loss over them.
  virtual PerTerm<double> descend(const Objective& objective, std::span<const Step> steps,
                                  Turn& turn, const Report& report) = 0;

  /// The loss of networks like this one on one batch. It serves until the device's next use.
  [[nodiscard]] virtual Loss loss_on(const Objective& objective, const Network& like,
                                     const Batch& batch) = 0;
};

class Gpu;

/// These keep references to their arguments.
[[nodiscard]] std::unique_ptr<Device> cpu_device(const Problem& problem, const Recipe& recipe);
[[nodiscard]] std::unique_ptr<Device> gpu_device(const Problem& problem, const Recipe& recipe,
                                                 Gpu& gpu);

}  // namespace auricle::pinn
