#include "workflow/ep_predict.hpp"

#include <memory>

#include "cli/problem_options.hpp"

namespace auricle::cli {

void add_ep_predict(CLI::App& ep) {
  CLI::App& command =
      *ep.add_subcommand("predict", "Evaluate a fitted field, or forecast a calibrated one");
  command.footer("Example:\n  auricle ep predict run --at query.mat -o predicted.mat");
  const auto options = std::make_shared<workflow::FieldQueryOptions>();
  command.add_option("run", options->run, "The folder of a fit or a calibration")->required();
  command.add_option("--at", options->query, "A recording whose sites and times are wanted")
      ->required();
  add_reading_options(command, options->reading);
  command.add_option("-o,--output", options->output, "The .mat, .npz or .csv file to write")
      ->required();
  command.add_flag("--gates", options->gates, "Write the hidden gates too");
  command.add_flag("--model-units", options->model_units,
                   "Leave V on the model's scale, about 0 to 1");
  set_job(command, [options](const Progress& progress) {
    return workflow::predict_field(*options, progress);
  });
}

}  // namespace auricle::cli
