#pragma once

#include <Eigen/Core>

#include "pinn/field.hpp"
#include "pinn/problem.hpp"
#include "simulation/case.hpp"

namespace auricle::calibration {

/// The parameters are the cell model's, then D along the fibres, then the share of it across them.
[[nodiscard]] std::vector<double> parameters_of(const simulation::Case& setup);
[[nodiscard]] std::string_view parameter_name(const cells::CellModel& model, std::size_t index);
[[nodiscard]] inline std::size_t along_index(const cells::CellModel& model) {
  return model.values.size();
}
[[nodiscard]] inline std::size_t across_index(const cells::CellModel& model) {
  return model.values.size() + 1;
}

struct Options {
  /// With `refine`, that grid is the model, and no other is tried.
  simulation::SolverOptions solver{.tolerance = 0.04};
  bool estimate_across = false;
  bool map_diffusion = false;  ///< Estimates D as a smooth field.
  int max_iterations = 20;     ///< For each length of window.
  std::uint64_t seed = 0;
};

/// A PINN's problem in the simulator's terms.
struct Task {
  /// Refuses a problem that cannot be simulated. `source` must outlive the task.
  Task(const pinn::Problem& source, const Options& choices);

  /// The case with the estimated parameters at these logarithms.
  [[nodiscard]] simulation::Case with(const Eigen::VectorXd& logs) const;
  /// The logarithms of those of `parameters` that are estimated.
  [[nodiscard]] Eigen::VectorXd logs_of(std::span<const double> parameters) const;

  const pinn::Problem& problem;
  Options options;
  simulation::Case setup;              ///< With the first guesses.
  std::vector<std::size_t> estimated;  ///< Indices into `parameters_of`.
  std::vector<int> neighbours;         ///< Of the recording's sites.
  double beats;                        ///< Activations of a site, on average.
  double reach;                        ///< How far a sample corrects the potential, in mm.
};

}  // namespace auricle::calibration
