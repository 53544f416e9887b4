#pragma once

#include "calibration/hidden_state.hpp"

namespace auricle::calibration {

/// All the unknowns, or a step in them.
struct Estimate {
  Eigen::VectorXd logs;        ///< Of the estimated parameters.
  std::vector<Vector> hidden;  ///< For each window.

  [[nodiscard]] Estimate plus(double share, const Estimate& step) const;
};

/// The case at an estimate.
[[nodiscard]] simulation::Case case_at(const Task& task, const Basis& basis,
                                       const Estimate& estimate);

/// The size of one run through the windows.
struct Effort {
  Effort(const Task& task, const simulation::Case& fixed, std::size_t nodes, double decay,
         std::span<const Frames> frames);

  /// Refuses a run whose derivatives need too much memory.
  [[nodiscard]] int checkpoint_steps() const;

  double steps = 0;
  double stages;  ///< In each.
  double state_bytes;
  double windows;
};

/// Simulations of every window, at one fineness, as a function of the unknowns.
class Shooting {
 public:
  enum class Derivatives { kNo, kYes };

  /// `fixed` fixes `refine` and `time_step`. The other arguments must outlive this.
  Shooting(const Task& task, const Basis& basis, const pinn::Field& field, simulation::Case fixed,
           std::span<const Frames> windows, Derivatives derivatives);
  Shooting(const Shooting&) = delete;
  Shooting& operator=(const Shooting&) = delete;

  /// The samples less their predictions in each window. Derivatives are then about this run.
  [[nodiscard]] std::vector<Vector> run(const Estimate& estimate, float gain);

  /// A change in one window's hidden state, and of one in the logarithm of a parameter.
  struct Direction {
    Vector hidden;
    std::optional<std::size_t> parameter;  ///< An index into `Task::estimated`.
  };

  /// The change in the window's predictions along each direction.
  [[nodiscard]] std::vector<Vector> push(std::size_t window, std::span<const Direction> directions);

  /// A change of one in a parameter's logarithm, with the first gates that best cancel it.
  struct Masked {
    Vector image;  ///< The change in the predictions that is left.
    double size;   ///< The gates' mean square change.
  };

  /// One for each estimated parameter.
  [[nodiscard]] std::vector<Masked> mask_parameters(std::size_t window);

  /// The directions of the hidden state that scale one gate everywhere.
  [[nodiscard]] std::vector<Vector> gate_scalings() const;

  struct Gradient {
    Vector hidden;
    Vector samples;
  };

  /// The gradient of a weighted sum of the window's predictions.
  [[nodiscard]] Gradient pull(std::size_t window, const Vector& weights);

  [[nodiscard]] State start(std::size_t window) const {
    return starts_[window].state(at_.hidden[window]);
  }
  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] std::span<const Frames> windows() const { return windows_; }
  /// Stages at a node in one run.
  [[nodiscard]] double work() const { return work_; }

 private:
  [[nodiscard]] Change change_along(const Direction& direction,
                                    std::deque<simulation::Laplacian>& others) const;

  const Task& task_;
  const Basis& basis_;
  simulation::Case fixed_;
  Rig rig_;
  HiddenState::Setting setting_;
  std::vector<Frames> windows_;
  std::vector<HiddenState> starts_;
  std::deque<Shot> shots_;
  double work_ = 0;
  Estimate at_;
  std::optional<Dynamics> dynamics_;
};

}  // namespace auricle::calibration
