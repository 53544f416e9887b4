#pragma once

#include "calibration/course.hpp"
#include "calibration/misfit.hpp"
#include "calibration/task.hpp"

namespace auricle::calibration {

/// Where a calibration starts from.
struct FirstGuess {
  pinn::Field field;
  std::vector<double> parameters;  ///< The cell model's, then D; or none.
};

struct Iteration {
  std::size_t frames;  ///< In the longest window.
  int refine;
  double rmse;
  Eigen::VectorXd logs;
};

/// Covariances are of the logarithms of the estimated parameters, so their roots are relative.
struct Calibration {
  simulation::Case setup;  ///< With the estimates, and the solver's settings fixed.
  Course course;
  bool converged = false;  ///< Failing to is a result, not an exception.
  Misfit misfit;           ///< Of each frame, as predicted before it corrects the simulation.
  Misfit free_misfit;      ///< With no corrections after a window's start.
  Misfit held_out;         ///< For the caller to fill in, if it kept frames back.
  Eigen::MatrixXd covariance;
  Eigen::VectorXd discretisation_error;  ///< Its part in that.
  std::vector<Iteration> history;
};

/// Fits the parameters and the hidden state through the simulator.
[[nodiscard]] Calibration calibrate(const Task& task, const FirstGuess& guess,
                                    const Progress& progress = {});

}  // namespace auricle::calibration
