#include "workflow/inspect.hpp"

#include "io/case/presets.hpp"
#include "io/case/stimulus_file.hpp"
#include "io/mesh/formats.hpp"
#include "io/recording/recording.hpp"
#include "io/text.hpp"
#include "workflow/ep_inspect.hpp"
#include "workflow/inspect_kinds.hpp"

namespace auricle::workflow {
namespace {

bool lists_tables(const io::Path& file) {
  return io::TomlValue::parse(io::read_case_text(file), file).find("table").has_value();
}

io::LayoutHints mesh_as_sites(const InspectOptions& options) {
  if (options.recording_mesh.empty()) return {};
  return {.nodes = [&] {
    const std::string& unit = options.recording.reading.length_unit;
    return nodes_in_unit(read_recording_mesh(options.recording_mesh, options.mesh, unit), unit);
  }};
}

Outcome inspect_by_kind(const InspectOptions& options) {
  const io::Path& file = options.file;
  if (is_directory(file)) return inspect_run(file);
  if (!exists(file) && io::preset_named(file.string())) return inspect_case(file);
  io::require_file(file);
  const std::string extension = io::ending_of(file);
  if (file.filename() == "result.json") return inspect_run(absolute(file).parent_path());
  if (extension == ".json") return inspect_law(file);
  if (extension == ".cbor") return inspect_model(file);
  if (extension == ".toml" && !lists_tables(file)) return inspect_case(file);
  if (io::is_mesh_file(file)) return inspect_mesh(file, options.mesh);
  if (io::is_recording(file)) {
    RecordingOptions recording = options.recording;
    recording.recording = file;
    return inspect_recording(recording, mesh_as_sites(options));
  }
  Outcome outcome = inspect_table({{file}, options.table});
  outcome.result["kind"] = "tissue tests";
  return outcome;
}

}  // namespace

Inspection::Inspection(const io::Path& file, std::string_view kind)
    : outcome_{{{"kind", kind}}, fmt::format("{}: a {}\n", file.string(), kind)} {}

void Inspection::add(const io::Json& fields, std::string_view line) {
  if (!fields.empty()) outcome_.result.update(fields);
  outcome_.summary += fmt::format("  {}\n", line);
}

Outcome Inspection::finish(std::string_view use) && {
  outcome_.result["warnings"] = warnings_;
  outcome_.result["needed"] = needed_;
  outcome_.summary += warning_lines(warnings_);
  for (const std::string& line : needed_) outcome_.summary += fmt::format("Needed: {}\n", line);
  if (needed_.empty()) outcome_.summary += fmt::format("{}\n", use);
  return std::move(outcome_);
}

Outcome inspect(const InspectOptions& options) {
  Outcome found = inspect_by_kind(options);
  const io::Json none = io::Json::array();
  io::Json result{
      {"file", options.file.string()}, {"kind", ""}, {"needed", none}, {"warnings", none}};
  result.update(found.result);
  return {std::move(result), std::move(found.summary)};
}

}  // namespace auricle::workflow
