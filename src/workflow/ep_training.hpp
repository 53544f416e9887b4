#pragma once

#include "io/model/model_file.hpp"
#include "pinn/gpu/gpu.hpp"
#include "pinn/training/trainer.hpp"
#include "workflow/ep_problem.hpp"

namespace auricle::workflow {

constexpr std::string_view kModelFile = "model.cbor";
constexpr std::string_view kCheckpointFile = "checkpoint.cbor";

struct TrainingOptions {
  pinn::RecipeOptions recipe;
  /// Fits every n-th frame, and tests on the others.
  int train_every = 1;
  /// Goes on from the checkpoint in the run's folder.
  bool resume = false;
};

/// Checks the run's folder for a checkpoint, and allows one to be there if the run is to resume.
[[nodiscard]] RunOptions allowing_resume(RunOptions run, const TrainingOptions& options);

[[nodiscard]] io::Json settings_of(const TrainingOptions& options, const pinn::Recipe& recipe);

[[nodiscard]] std::vector<std::string> gate_names(const cells::CellModel& model);
[[nodiscard]] io::SavedModel saved_model(const LoadedProblem& loaded, pinn::Field field);

/// A training that keeps a checkpoint in the run's folder.
class Training {
 public:
  /// `settings` must be those of any run that this one resumes. Keeps references to `loaded` and
  /// `recipe`.
  Training(LoadedProblem& loaded, const pinn::Recipe& recipe, const io::Json& settings,
           const RunOptions& run, const RunFolder& folder, const TrainingOptions& options);

  /// Trains to the end and calls `then`. If either is interrupted, the checkpoint is saved first.
  void run(const Progress& progress, const std::function<void()>& then);

  [[nodiscard]] const pinn::Trainer& trainer() const { return trainer_; }

 private:
  [[nodiscard]] pinn::TrainingState load();
  void save() const;

  LoadedProblem& loaded_;
  io::Path path_;
  io::Json task_;  ///< All that a resumed run must share with the first.
  std::unique_ptr<pinn::Gpu> gpu_;
  pinn::Trainer trainer_;
};

/// For when the run is complete.
void remove_checkpoint(const RunOptions& run);

}  // namespace auricle::workflow
