#include <algorithm>

#include "io/law/export.hpp"
#include "io/law/law_file.hpp"
#include "io/text.hpp"
#include "workflow/mech_commands.hpp"
#include "workflow/mech_summary.hpp"
#include "workflow/run_folder.hpp"

namespace auricle::workflow {
namespace {

const mechanics::Material::Sample& sample_named(const mechanics::Material& material,
                                                std::string_view name) {
  std::vector<std::string> names;
  for (const mechanics::Material::Sample& sample : material.samples) {
    if (io::name_key(sample.name) == io::name_key(name)) return sample;
    names.push_back(io::excerpt(sample.name));
  }
  throw InputError("--sample", fmt::format("the law has no sample '{}'", io::excerpt(name)),
                   names.empty() ? "it is of one specimen, so leave this out"
                                 : fmt::format("choose from '{}'", fmt::join(names, "', '")));
}

std::string generate(const io::ExportedLaw& exported, ExportTarget target) {
  constexpr std::array kWriters{io::to_abaqus_subroutine, io::to_abaqus_table, io::to_felupe,
                                io::to_c};
  return kWriters.at(static_cast<int>(target))(exported);
}

}  // namespace

Outcome mech_export(const MechExportOptions& options) {
  const io::Path law = io::law_file_at(options.law);
  require_distinct(options.output, law);
  const mechanics::Material material = io::read_material(law);
  const double kilopascals = io::kilopascals_in(options.unit, "--unit");
  io::ExportedLaw exported{material.law, options.unit, material.range};
  if (options.sample) {
    const auto& [name, own, range] = sample_named(material, *options.sample);
    exported = {own, options.unit, range};
  }
  exported.is_tentative = material.is_tentative;
  std::erase_if(exported.law.terms,
                [](const mechanics::Term& term) { return term.amplitude == 0; });
  for (mechanics::Term& term : exported.law.terms) term.amplitude /= kilopascals;
  io::write_file(options.output, generate(exported, options.target));

  Outcome outcome{{{"output", options.output.string()}, {"stress_unit", options.unit}},
                  fmt::format("Wrote {}, with stress in {}; --unit changes that.\n",
                              options.output.string(), options.unit)};
  if (options.target == ExportTarget::kAbaqus) {
    const std::string block = io::abaqus_input_block(exported.law);
    outcome.result["input_block"] = block;
    outcome.summary +=
        "Put this in Abaqus's input file, and give the section orientation=AURICLE_AXES and hybrid "
        "elements:\n" +
        block;
  }
  const std::vector<std::string> warnings = material_warnings(material);
  outcome.result["warnings"] = warnings;
  outcome.summary += warning_lines(warnings);
  return outcome;
}

}  // namespace auricle::workflow
