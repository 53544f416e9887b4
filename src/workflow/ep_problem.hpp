#pragma once

#include <string>
#include <vector>

#include "pinn/problem.hpp"
#include "workflow/ep_recording.hpp"
#include "workflow/run_folder.hpp"

namespace auricle::workflow {

/// A recording, and what the user knows of the tissue that it came from.
struct ProblemOptions : RecordingOptions {
  std::string model;
  std::string parameter_set = "default";
  std::vector<std::string> settings;  ///< NAME=VALUE
  std::vector<std::string> estimate;
  io::Path initial_state;
  std::string initial_axes;  ///< Their order, if it is not the recording's.
  io::Path stimuli;

  std::vector<double> box;    ///< X0, X1, Y0, ...
  std::vector<double> shell;  ///< The two radii.
  io::Path mesh;
  std::string mesh_unit;      ///< Empty is the recording's, or the format's own if it has one.
  io::Path fibre_file;        ///< For a mesh that does not hold its own.
  std::vector<double> fibre;  ///< In a box: their direction.
  double across = 1;          ///< Diffusion across the fibres, as a share of D.
};

struct LoadedProblem {
  pinn::Problem problem;
  pinn::Units units;
  io::Layout layout;  ///< Of the frames that are used, as an array even if the file has rows.
};

/// Reads and checks the files, records them as the run's inputs, and says what it understood.
[[nodiscard]] LoadedProblem load_problem(const ProblemOptions& options, RunFolder& folder,
                                         const Progress& progress);

[[nodiscard]] io::Json settings_of(const ProblemOptions& options);

}  // namespace auricle::workflow
