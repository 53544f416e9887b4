#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "cli/table_options.hpp"
#include "io/law/law_file.hpp"
#include "workflow/mech_commands.hpp"

namespace auricle::cli {
namespace {

/// An option that sets `choice` to the value of `Enum` at the given name's place in `names`.
template <class Enum, class Choice>
CLI::Option* add_named_choice(CLI::App& command, const std::string& option, Choice& choice,
                              std::span<const std::string_view> names, const std::string& help) {
  const auto set = [&choice, names](const std::string& name) {
    choice = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  return command.add_option_function<std::string>(option, set, help)
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

void add_mech_discover(CLI::App& mech) {
  CLI::App& command = *mech.add_subcommand("discover", "Find a short law that fits tissue tests");
  set_examples(command, {"auricle mech discover examples/atrium-left-synthetic.csv -o runs/atrium",
                         "auricle mech discover examples/lab-biaxial.csv -o runs/lab --length 10mm "
                         "--width 10mm --thickness 1.2mm"});
  const auto options = std::make_shared<workflow::MechDiscoverOptions>();
  mechanics::DiscoveryOptions& discovery = options->discovery;
  command
      .add_option("data", options->data.files,
                  "The tests: text files, workbooks or a TOML manifest")
      ->required();
  add_run_options(command, options->run);
  add_named_choice<mechanics::Library>(command, "--library", discovery.library,
                                       mechanics::kLibraryNames,
                                       "The terms to choose from (default: by the axes tested)");
  command.add_option_function<int>(
      "--terms", [&discovery](int count) { discovery.terms = count; },
      "Take the best-fitting law of at most this many terms");
  add_comma_list(command, "--include", options->include, "TERM,...",
                 "Terms that every law must have");
  add_comma_list(command, "--exclude", options->exclude, "TERM,...",
                 "Terms to leave out, such as '*I5*,K2^2'");
  command.add_flag("--for-abaqus-table", discovery.for_abaqus_table,
                   "Use only terms that 'export --to abaqus-table' can express");
  add_comma_list(command, "--modes", options->modes, "MODE,...",
                 "Fit only the rows of these modes");
  add_named_choice<mechanics::Weighting>(command, "--weight", discovery.weighting,
                                         workflow::kWeightingNames,
                                         "Count each point (default) or each curve alike");
  add_named_choice<mechanics::Fibres>(command, "--fibres", discovery.fibres, io::kFibresNames,
                                      "Fibres bear tension (default), or compression too");
  command
      .add_option("--resamples", discovery.resamples, "Resamples for the intervals; 0 skips them")
      ->capture_default_str();
  add_named_choice<mechanics::Method>(command, "--method", discovery.method, workflow::kMethodNames,
                                      "Search subsets (default), or train the paper's network");
  const std::array network_options{
      add_comma_list(command, "--alpha", discovery.network.alphas, "A,...",
                     "Network: penalty weights to sweep")
          ->capture_default_str(),
      command.add_option("--p", discovery.network.p, "Network: the penalty's power")
          ->capture_default_str(),
      command
          .add_option("--restarts", discovery.network.restarts, "Network: starts for each alpha")
          ->capture_default_str()};
  add_table_options(command, options->data.layout);
  set_job(command, [options, network_options](const Progress& progress) {
    for (const CLI::Option* option : network_options) {
      if (option->count() == 0 || options->discovery.method == mechanics::Method::kNetwork)
        continue;
      throw InputError(option->get_name(), "only the network uses this", "add --method network");
    }
    return workflow::mech_discover(*options, progress);
  });
}

void add_mech_predict(CLI::App& mech) {
  CLI::App& command = *mech.add_subcommand("predict", "Evaluate a saved law on a table of tests");
  set_examples(command, {"auricle mech predict examples/atrium-left.json --data "
                         "examples/atrium-loads.csv -o predicted.csv"});
  const auto options = std::make_shared<workflow::MechPredictOptions>();
  command.add_option("law", options->law, "The folder of a discovery, or a law.json")->required();
  command
      .add_option("--data", options->data.files,
                  "Tables of deformations or loads; repeat it for more")
      ->required()
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output, "The CSV file to write")->required();
  command.add_flag("--load-controlled", options->load_controlled,
                   "Find the deformation from the stress, even in rows that give one");
  add_table_options(command, options->data.layout);
  set_job(command, [options](const Progress& progress) {
    return workflow::mech_predict(*options, progress);
  });
}

void add_mech_export(CLI::App& mech) {
  CLI::App& command = *mech.add_subcommand("export", "Write a saved law as a solver's material");
  set_examples(
      command,
      {"auricle mech export examples/atrium-left.json --to abaqus --unit MPa -o atrium.f"});
  const auto options = std::make_shared<workflow::MechExportOptions>();
  command.add_option("law", options->law, "The folder of a discovery, or a law.json")->required();
  add_named_choice<workflow::ExportTarget>(command, "--to", options->target,
                                           workflow::kExportTargetNames, "What to write")
      ->required();
  command.add_option("-o,--output", options->output, "The file to write")->required();
  command.add_option("--unit", options->unit, "The solver's unit of stress")
      ->check(CLI::IsMember(std::vector<std::string>{"Pa", "kPa", "MPa", "GPa"}))
      ->capture_default_str();
  command.add_option_function<std::string>(
      "--sample", [options](const std::string& name) { options->sample = name; },
      "Use this sample's parameters");
  set_job(command, [options](const Progress&) { return workflow::mech_export(*options); });
}

}  // namespace

void add_mech_commands(CLI::App& mech) {
  add_mech_discover(mech);
  add_mech_predict(mech);
  add_mech_export(mech);
}

}  // namespace auricle::cli
