#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/table_options.hpp"
#include "io/law_file.hpp"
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

/// A comma-separated list, which leaves the next word alone.
template <class Item>
CLI::Option* add_comma_list(CLI::App& command, const std::string& option, std::vector<Item>& items,
                            const std::string& help) {
  return command.add_option(option, items, help)->delimiter(',')->allow_extra_args(false);
}

void add_mech_discover(CLI::App& mech) {
  CLI::App& command = *mech.add_subcommand("discover", "Find a short law that fits tissue tests");
  command.footer("Example: auricle mech discover examples/atrium-left-synthetic.csv -o runs/left");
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
  add_comma_list(command, "--include", options->include, "Terms that every law must have");
  add_comma_list(command, "--exclude", options->exclude, "Terms to leave out, such as '*I5*,K2^2'");
  command.add_flag("--for-abaqus-table", discovery.for_abaqus_table,
                   "Use only terms that 'export --to abaqus-table' can express");
  add_comma_list(command, "--modes", options->modes, "Fit only the rows of these modes");
  add_named_choice<mechanics::Weighting>(command, "--weight", discovery.weighting,
                                         workflow::kWeightingNames,
                                         "Count each point (default) or each curve alike");
  add_named_choice<mechanics::Fibres>(command, "--fibres", discovery.fibres, io::kFibresNames,
                                      "Fibres bear tension (default), or compression too");
  command.add_option("--resamples", discovery.resamples, "For the intervals; 0 skips them")
      ->capture_default_str();
  add_named_choice<mechanics::Method>(command, "--method", discovery.method, workflow::kMethodNames,
                                      "Search subsets (default), or train the paper's network");
  const std::array network_options{
      add_comma_list(command, "--alpha", discovery.network.alphas,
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
  command.footer(
      "Example: auricle mech predict runs/left/law.json --data tests.csv -o predicted.csv");
  const auto options = std::make_shared<workflow::MechPredictOptions>();
  command.add_option("law", options->law, "A law.json")->required();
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
  command.footer("Example: auricle mech export runs/left/law.json --to abaqus -o atrium.f");
  const auto options = std::make_shared<workflow::MechExportOptions>();
  command.add_option("law", options->law, "A law.json")->required();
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
