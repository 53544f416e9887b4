#include <memory>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "workflow/examples.hpp"

namespace auricle::cli {

void add_example(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("example", "Write the example data and tutorials");
  set_examples(command, {"auricle example", "auricle inspect examples/strand.csv"});
  const auto options = std::make_shared<workflow::ExampleOptions>();
  command.add_option("-o,--output", options->folder, "The folder to write them in")
      ->default_str(options->folder.string());
  command.add_flag("--force", options->force, "Replace files that differ from the examples");
  set_job(command, [options](const Progress&) { return workflow::write_examples(*options); });
}

}  // namespace auricle::cli
