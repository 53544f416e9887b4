#include "workflow/ep_predict.hpp"

#include <memory>

#include "cli/help.hpp"
#include "cli/problem_options.hpp"

namespace auricle::cli {

void add_ep_predict(CLI::App& ep) {
  CLI::App& command =
      *ep.add_subcommand("predict", "Evaluate a fitted field, or forecast a calibrated one");
  set_examples(command,
               {"auricle ep predict runs/tissue --time-range 40,400 -o forecast.csv",
                "auricle ep predict runs/fit --pixel-size 0.1 --times 20,30 -o fine.mat",
                "auricle ep predict runs/fit --at examples/strand.csv -o fitted.csv"},
               "Sites, times and units are the fitted recording's, unless an option gives others.");
  const auto options = std::make_shared<workflow::FieldQueryOptions>();
  command.add_option("run", options->run, "The folder of a fit or a calibration")->required();
  command.add_option("-o,--output", options->output, "The .mat, .npz or .csv file to write")
      ->required();
  command.add_flag("--gates", options->gates, "Write the hidden gates too");
  command.add_flag("--model-units", options->model_units,
                   "Leave V on the model's scale, about 0 to 1");

  const std::string asking = "Where and when";
  command.option_defaults()->group(asking);
  auto* const at =
      command.add_option("--at", options->query, "A recording whose sites and times are wanted");
  auto* const range =
      add_comma_list(command, "--time-range", options->time_range, "T0,T1",
                     "From T0 to T1. A calibration can go past its recording's last frame")
          ->excludes(at);
  auto* const times =
      add_comma_list(command, "--times", options->times, "T,...", "Just these times")
          ->excludes(at, range);
  add_reading_options(command, options->reading);
  for (const char* const name : {"--variables", "--axes", "--length-unit", "--time-unit"})
    command.get_option(name)->needs(at)->group("Reading the file of --at");
  command.get_option("--pixel-size")
      ->group(asking)
      ->description("A grid of this spacing over the tissue, or that of an --at without x");
  command.get_option("--frame-rate")
      ->group(asking)
      ->excludes(times)
      ->description("Frames a second, in the prediction or in an --at without t");
  command.get_option("--frame-interval")
      ->group(asking)
      ->excludes(times)
      ->description("The same, as the time between frames");
  set_job(command, [options](const Progress& progress) {
    return workflow::predict_field(*options, progress);
  });
}

}  // namespace auricle::cli
