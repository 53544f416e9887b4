#pragma once

#include <optional>

#include "pinn/training/device.hpp"

namespace auricle::pinn {

/// Trains in rounds. A round either ends or leaves no trace, so the state can be saved whenever
/// `train_round` returns or throws, and a later trainer can go on from it.
class Trainer {
 public:
  /// Keeps references to `problem`, `recipe` and any `gpu`. Without one it trains on the CPU.
  Trainer(const Problem& problem, const Recipe& recipe, std::optional<TrainingState> saved = {},
          Gpu* gpu = nullptr);

  [[nodiscard]] bool finished() const { return !state_.stop_reason.empty(); }
  void train_round(const Progress& progress = {});

  [[nodiscard]] const TrainingState& state() const { return state_; }
  [[nodiscard]] Field field() const;
  /// The equations, with the parameters as they now stand.
  [[nodiscard]] Physics physics() const {
    return physics_at(problem_, recipe_, state_.now.estimates.logs);
  }

 private:
  [[nodiscard]] TrainingState first_state() const;
  [[nodiscard]] Step step_at(int step, const Turn& turn) const;
  void descend(Turn& turn, const Progress& progress);
  [[nodiscard]] std::string polish(Turn& turn, const Progress& progress);
  void keep_or_recover(Turn turn);
  void close_round(int step);
  void report(int step, const PerTerm<double>& losses, const Progress& progress) const;
  [[nodiscard]] Network network(std::size_t window) const;

  const Problem& problem_;
  const Recipe& recipe_;
  std::vector<Sampler> samplers_;  ///< One for each window.
  std::unique_ptr<Device> device_;
  TrainingState state_;
};

}  // namespace auricle::pinn
