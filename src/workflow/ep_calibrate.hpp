#pragma once

#include "calibration/task.hpp"
#include "workflow/ep_training.hpp"

namespace auricle::workflow {

struct CalibrateOptions {
  RunOptions run;
  ProblemOptions problem;  ///< Its `estimate` may also name "across".
  simulation::SolverOptions solver = calibration::Options().solver;
  bool map = false;  ///< Estimates D as a smooth field.
  int max_iterations = calibration::Options().max_iterations;
  /// A run whose network gives the first guess. Otherwise one is trained, by default briefly.
  io::Path from;
  TrainingOptions training;
};

/// Fits parameters and hidden state to a recording through the simulator.
[[nodiscard]] Outcome calibrate_recording(const CalibrateOptions& options,
                                          const Progress& progress = {});

}  // namespace auricle::workflow
