#include "workflow/mech_result.hpp"
#include "workflow/mech_summary.hpp"
#include "workflow/mech_tables.hpp"
#include "workflow/run_folder.hpp"
#include "workflow/run_report.hpp"

namespace auricle::workflow {
namespace {

mechanics::TermSet terms_named(const std::vector<std::string>& patterns, std::string_view option) {
  mechanics::TermSet terms = 0;
  for (const std::string& pattern : patterns) {
    const mechanics::TermSet matching = mechanics::terms_matching(pattern);
    if (matching == 0) {
      throw InputError(option, fmt::format("no term is called '{}'", pattern),
                       "use names such as I1, K2^2, 'exp(I4_1^2)' or '*I5*'");
    }
    terms |= matching;
  }
  return terms;
}

/// The tables' cells are let go before the search starts.
Measurements read_inputs(const MechDiscoverOptions& options, RunFolder& folder,
                         const Progress& progress) {
  io::TissueTables tables(options.data.files, options.data.layout);
  for (const io::Path& input : tables.inputs) folder.add_input(input);
  return read_measurements(tables, options.modes, progress);
}

}  // namespace

Outcome mech_discover(const MechDiscoverOptions& options, const Progress& progress) {
  mechanics::DiscoveryOptions settings = options.discovery;
  settings.include |= terms_named(options.include, "--include");
  settings.exclude |= terms_named(options.exclude, "--exclude");
  settings.seed = options.run.seed;
  settings.source = options.data.files.at(0).string();
  RunFolder folder(options.run, "mech discover");
  auto [specimens, warnings] = read_inputs(options, folder, progress);
  folder.will_write({"law.json"});
  mechanics::Discovery discovery = discover(std::move(specimens), settings, progress);
  discovery.warnings.insert(discovery.warnings.begin(), warnings.begin(), warnings.end());

  io::Json details = discovery_json(discovery, settings);
  io::write_json(folder.stage("law.json"), details["law"]);
  details["settings"]["modes"] = options.modes;
  io::Json& table = details["settings"]["table"] = io::Json::object();
  for (const io::TableSetting& setting : options.data.layout) table[setting.key] = setting.value;
  const std::string report = stage_mechanics_report(folder, details);
  return {folder.commit(details), fmt::format("{}The law is in {}.\n{}", summarise(discovery),
                                              (options.run.folder / "law.json").string(), report)};
}

}  // namespace auricle::workflow
