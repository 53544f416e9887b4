#pragma once

#include "workflow/ep_training.hpp"

namespace auricle::workflow {

struct FitOptions {
  RunOptions run;
  ProblemOptions problem;
  /// If it trains on every frame, a few random samples are the test.
  TrainingOptions training;
  /// Trains on the first frame alone, which leaves the rest to the equations.
  bool no_data = false;
};

/// Fits a network to a recording and to the monodomain equations.
[[nodiscard]] Outcome fit_recording(const FitOptions& options, const Progress& progress = {});

}  // namespace auricle::workflow
