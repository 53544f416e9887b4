#include "workflow/ep_calibrate.hpp"

#include <memory>

#include "cli/help.hpp"
#include "cli/problem_options.hpp"
#include "cli/training_options.hpp"

namespace auricle::cli {
namespace {

void add_solver_options(CLI::App& command, simulation::SolverOptions& solver) {
  command
      .add_option("--tolerance", solver.tolerance,
                  "Error in wave speed while searching; the last steps are twice as fine")
      ->check(CLI::Range(5e-4, 0.3))
      ->capture_default_str();
  command
      .add_option("--refine", solver.refine,
                  "Cut each cell or edge into so many parts, and take that grid as exact")
      ->check(CLI::Range(1, 10'000));
  command
      .add_option("--time-step", solver.time_step, "The solver's longest step, in the model's unit")
      ->check(CLI::Range(1e-9, 1e9));
  command
      .add_option_function<std::string>(
          "--stencil",
          [&solver](const std::string& name) { solver.three_point = name == "three-point"; },
          "Along each axis of a grid (default: five-point)")
      ->check(CLI::IsMember({"three-point", "five-point"}));
}

}  // namespace

void add_ep_calibrate(CLI::App& ep) {
  CLI::App& command =
      *ep.add_subcommand("calibrate", "Fit parameters through the simulator, with error bars");
  set_examples(command,
               {"auricle ep calibrate examples/strand.csv -o runs/tissue --model "
                "mitchell-schaeffer --estimate D,tau_out"},
               parameter_notes());
  const auto options = std::make_shared<workflow::CalibrateOptions>();
  add_run_options(command, options->run);
  add_problem_options(command, options->problem);
  command.add_flag("--map", options->map, "Estimate D as a smooth field, to find scar");
  add_training_options(command, options->training);
  command.add_option("--from", options->from, "A run of ep fit to take the first guess from")
      ->excludes("--recipe", "--steps", "--batch", "--width", "--depth", "--resume");
  command.option_defaults()->group("The search");
  command
      .add_option("--max-iterations", options->max_iterations,
                  "Most iterations at each length of window")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  add_solver_options(command, options->solver);
  set_job(command, [options](const Progress& progress) {
    return workflow::calibrate_recording(*options, progress);
  });
}

}  // namespace auricle::cli
