// Inspects what Auricle itself wrote.

#include "io/case/case_file.hpp"
#include "io/law/law_file.hpp"
#include "workflow/ep_training.hpp"
#include "workflow/inspect_kinds.hpp"
#include "workflow/mech_summary.hpp"

namespace auricle::workflow {
namespace {

bool has_checksum(const io::Path& file, const io::Json& checksum) {
  return !is_regular_file(file) || checksum == io::checksum(file);
}

void add_run_files(const io::Path& folder, const io::Json& result, Inspection& found) {
  const std::vector<std::string> files = result.at("files");
  found.add({{"files", files}}, fmt::format("Files: {}", fmt::join(files, ", ")));
  const io::Json checksums = result.value("checksums", io::Json::object());
  for (const std::string& name : files) {
    try {
      if (!exists(folder / name)) throw InputError(name, "this file of the run is missing");
      if (name == "law.json") std::ignore = inspect_law(folder / name);
      if (name == kModelFile) std::ignore = inspect_model(folder / name);
    } catch (const InputError& fault) {
      found.need(fault.what());
    }
    if (checksums.contains(name) && !has_checksum(folder / name, checksums[name])) {
      found.warn(name + " has changed since the run");
    }
  }
}

void add_run_result(const io::Json& result, Inspection& found) {
  const std::string command = result.at("command");
  const std::string version = result.at("auricle_version");
  const double seconds = result.at("seconds");
  found.add({{"command", command}, {"auricle_version", version}, {"seconds", seconds}},
            fmt::format("Made by {} of Auricle {}, in {:.3g} s", command, version, seconds));
  for (const io::Json& input : result.at("inputs")) {
    const std::string path = input.at("path");
    found.add({{"inputs", result["inputs"]}}, "Input: " + path);
    if (!has_checksum(path, input.at("crc32"))) found.warn(path + " has changed since the run");
  }
  for (const io::Json& warning : result.value("warnings", io::Json::array())) found.warn(warning);
}

}  // namespace

Outcome inspect_law(const io::Path& file) {
  const mechanics::Material material = io::read_material(file);
  Inspection found(file, "law");
  found.add(io::material_json(material),
            fmt::format("Energy in kPa: {}", mechanics::formula(material.law)));
  found.add({}, material.law.fibres == mechanics::Fibres::kTension
                    ? "Fibres bear tension only"
                    : "Fibres bear tension and compression");
  if (!material.samples.empty()) found.add({}, fmt::format("Samples: {}", material.samples.size()));
  if (material.range) {
    std::vector<std::string> ranges;
    for (const auto& [low, high] : *material.range) {
      ranges.push_back(
          fmt::format("{} {:.4g} to {:.4g}", mechanics::kRangeNames[ranges.size()], low, high));
    }
    found.add({}, fmt::format("Fitted on: {}", fmt::join(ranges, ", ")));
  } else {
    found.warn("the law has no fitted range, so predictions cannot be checked against one");
  }
  for (const std::string& warning : material_warnings(material)) found.warn(warning);
  return std::move(found).finish("Ready for mech predict and mech export.");
}

Outcome inspect_model(const io::Path& file) {
  const io::SavedModel model = io::read_model(file);
  const char* const fitted = model.calibrated ? "calibrated model" : "model";
  Inspection found(file, model.checkpoint ? "checkpoint" : fitted);
  const std::string domain = model.field.domain.description();
  found.add({{"domain", domain}, {"site_dimension", model.site_dimension}}, "Tissue: " + domain);
  const pinn::Interval time =
      model.calibrated ? model.calibrated->course.recording.time() : model.field.time();
  const std::array times{time.begin / model.units.time, time.end / model.units.time};
  found.add({{"time", times}},
            fmt::format("Time: {:g}, in the recording's unit{}", fmt::join(times, " to "),
                        model.calibrated ? ", and any time after" : ""));
  found.add({{"gates", model.gates}}, fmt::format("Gates: {}", fmt::join(model.gates, ", ")));
  if (model.calibrated) {
    // It may need files beside it.
    const std::string_view name =
        io::parse_case(model.calibrated->case_text, file).setup.model.name;
    found.add({{"model", name}}, fmt::format("Cell model: {}", name));
  }
  if (model.checkpoint) {
    const int step = model.checkpoint->state.step;
    found.add({{"step", step}}, fmt::format("Trained to step {}", step));
    found.warn("the training is unfinished; repeat its command with --resume");
  }
  return std::move(found).finish("Ready for ep predict.");
}

Outcome inspect_run(const io::Path& folder) {
  const io::Path file = folder / "result.json";
  const bool unfinished = exists(folder / kCheckpointFile);
  if (!exists(file) && unfinished) return inspect_model(folder / kCheckpointFile);
  if (!exists(file)) {
    throw InputError(folder.string(), "this folder holds no finished run", "name a file in it");
  }
  const io::Json result = io::read_json(file);
  io::require_format_version(result, kResultFormatVersion, file);
  Inspection found(folder, "run");
  try {
    add_run_result(result, found);
    add_run_files(folder, result, found);
  } catch (const io::Json::exception&) {
    throw InputError(file.string(), "this is damaged, or is not a run's result");
  }
  if (unfinished) found.warn("a later run here is unfinished; repeat its command with --resume");
  return std::move(found).finish("The run is whole.");
}

}  // namespace auricle::workflow
