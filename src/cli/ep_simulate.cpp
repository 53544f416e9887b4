#include "workflow/ep_simulate.hpp"

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "io/case/presets.hpp"

namespace auricle::cli {

void add_ep_simulate(CLI::App& ep) {
  CLI::App& command = *ep.add_subcommand("simulate", "Solve the monodomain equation");
  set_examples(command,
               {"auricle ep simulate examples/spiral.toml -o runs/spiral",
                "auricle ep simulate fk-spiral --print > case.toml"},
               parameter_notes() + "\n\nPresets: " + io::preset_names());
  const auto options = std::make_shared<workflow::SimulateOptions>();
  command.add_option("case", options->source, "A TOML case file, or a preset")->required();
  add_run_options(command, options->run);
  CLI::Option* output = command.get_option("--output")->required(false);
  command.add_option("--format", options->format, "mat, npz, igb (openCARP) or xdmf (ParaView)")
      ->capture_default_str();
  command.add_option("--set", options->settings, "The value of D or of a parameter of the model")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--gates", options->gates, "Save the hidden gates at every frame");
  const CLI::Option* print = command.add_flag("--print")
                                 ->description("Print the case as TOML to edit, and do not run it")
                                 ->excludes(output, "--set", "--gates", "--format");
  set_job(command, [=](const Progress& progress) -> workflow::Outcome {
    if (*print) {
      const std::string text = workflow::case_text(options->source);
      return {{{"case", text}}, text};
    }
    if (!*output) throw CLI::RequiredError("--output");
    return workflow::simulate(*options, progress);
  });
}

}  // namespace auricle::cli
