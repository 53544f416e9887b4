#include "cli/program.hpp"

#include <sstream>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "core/simd.hpp"

namespace auricle::cli {
namespace {

void add_commands(CLI::App& app) {
  app.set_version_flag("--version", AURICLE_VERSION);
  app.require_subcommand(1);
  format_help(app);
  set_examples(app,
               {"auricle example", "auricle inspect examples/lab-biaxial.csv",
                "auricle mech discover examples/atrium-left-synthetic.csv -o runs/left"},
               "Each command has its own --help. This is research software, not a medical device.");
  CLI::App& mech = *app.add_subcommand("mech", "Mechanics: from tissue tests to a material");
  set_examples(mech, {"auricle mech discover examples/atrium-left-synthetic.csv -o runs/law",
                      "auricle mech export runs/law --to abaqus -o atrium.f"});
  add_mech_commands(*mech.require_subcommand(1));
  CLI::App& ep = *app.add_subcommand("ep", "Electrophysiology: from a recording to a forecast");
  set_examples(*ep.require_subcommand(1),
               {"auricle ep calibrate examples/strand.csv -o runs/strand --model "
                "mitchell-schaeffer --estimate D",
                "auricle ep predict runs/strand --time-range 40,400 -o forecast.csv"});
  add_ep_simulate(ep);
  add_ep_fit(ep);
  add_ep_calibrate(ep);
  add_ep_predict(ep);
  add_inspect(app);
  add_example(app);
}

/// "auricle ep fit", as far as the command line got.
std::string command_reached(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return app.get_name() + (chosen.empty() ? "" : " " + command_reached(*chosen.front()));
}

}  // namespace

workflow::Outcome execute(const std::vector<std::string>& words, const Progress& progress) {
  limit_simd_by_environment();
  Program program;
  program.progress = progress;
  add_commands(program);
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them from the back.
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    return {{}, text.str()};
  } catch (const CLI::ParseError& error) {
    // A mistyped word is the cause of whatever then seems to be missing.
    auto unknown = program.remaining(true);
    std::erase(unknown, "--");
    const std::string cause =
        unknown.empty() ? error.what() : fmt::format("'{}' is not expected", unknown.front());
    throw UsageError(fmt::format("{}; see '{} --help'", cause, command_reached(program)));
  }
  return std::move(program.outcome);
}

io::Json options_of(const std::vector<std::string>& command) {
  Program program;
  add_commands(program);
  const CLI::App* app = &program;
  for (const std::string& word : command) app = app->get_subcommand(word);
  io::Json options = io::Json::array();
  for (const CLI::Option* option : app->get_options()) {
    if (option->get_group().empty()) continue;  // Hidden from --help.
    options.push_back({{"name", option->get_name()},
                       {"help", option->get_description()},
                       {"default", option->get_default_str()},
                       {"repeats", option->get_items_expected_max() > 1}});
  }
  return options;
}

}  // namespace auricle::cli
