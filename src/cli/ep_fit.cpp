#include "workflow/ep_fit.hpp"

#include <memory>

#include "cli/help.hpp"
#include "cli/problem_options.hpp"
#include "cli/training_options.hpp"

namespace auricle::cli {

void add_ep_fit(CLI::App& ep) {
  CLI::App& command = *ep.add_subcommand("fit", "Rebuild the voltage field from a recording");
  set_examples(
      command,
      {"auricle ep fit examples/strand.csv -o runs/fit --model mitchell-schaeffer --train-every 2"},
      parameter_notes());
  const auto options = std::make_shared<workflow::FitOptions>();
  add_run_options(command, options->run);
  add_problem_options(command, options->problem);
  add_training_options(command, options->training);
  command
      .add_flag("--no-data", options->no_data, "Train on the first frame and the equations alone")
      ->excludes("--train-every");
  set_job(command, [options](const Progress& progress) {
    return workflow::fit_recording(*options, progress);
  });
}

}  // namespace auricle::cli
