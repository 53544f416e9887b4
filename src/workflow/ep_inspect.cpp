#include "workflow/ep_inspect.hpp"

#include <algorithm>

#include "io/recording/recording.hpp"
#include "io/recording/roles.hpp"
#include "io/text.hpp"

namespace auricle::workflow {
namespace {

constexpr std::size_t kMostArraysShown = 30;
/// Larger arrays are read only if they are the potential.
constexpr std::size_t kMostValuesForRange = 1'000'000;

/// The potential's name, or nothing if that is not clear.
std::string likely_potential(const io::ArrayFile& file, const RecordingOptions& options) try {
  return io::ArrayRoles(file, options.reading.variables).find("V");
} catch (const InputError&) {
  return "";
}

void list_arrays(const io::ArrayFile& file, const std::string& potential, Outcome& outcome) {
  io::Json& listed = outcome.result["arrays"] = io::Json::array();
  for (const auto& [name, array] : file.contents().arrays) {
    const bool shown = listed.size() < kMostArraysShown || name == potential;
    const std::size_t count = io::value_count(array.shape);
    listed.push_back({{"name", name},
                      {"shape", array.shape},
                      {"type", array.type.name()},
                      {"unit", file.unit(name)}});
    if (!shown) continue;
    outcome.summary += fmt::format("  {}: {} {}", io::excerpt(name), fmt::join(array.shape, " x "),
                                   count == 0 ? "(empty)" : array.type.name());
    if (count > 0 && (count <= kMostValuesForRange || name == potential)) {
      const auto [low, high] = file.range(name);
      listed.back()["range"] = {low, high};
      outcome.summary +=
          fmt::format(", from {:.4g} to {:.4g}{}{}", low, high, file.unit(name).empty() ? "" : " ",
                      io::excerpt(file.unit(name)));
    }
    outcome.summary += '\n';
  }
  if (listed.size() > kMostArraysShown)
    outcome.summary += fmt::format("  ... {} arrays in all\n", listed.size());
  outcome.result["unreadable"] = file.contents().unreadable;
  for (std::size_t shown = 0; const auto& [name, what] : file.contents().unreadable) {
    if (++shown <= kMostArraysShown)
      outcome.summary += fmt::format("  {}: not read, as it is {}\n", io::excerpt(name), what);
  }
}

bool is_initial_state(const io::ArrayFile& file) {
  return !file.has("V") && std::ranges::any_of(std::array{"v0", "w0", "h0", "w_init"},
                                               [&](const char* gate) { return file.has(gate); });
}

/// Goes the way of a fit, and throws at the first thing that it lacks.
void try_as_recording(const io::ArrayFile& file, const RecordingOptions& options,
                      const io::LayoutHints& hints, const Progress& notes, io::Json& result) {
  const io::Layout layout = io::find_layout(file, options.reading, hints);
  result["layout"] = {{"potential", layout.potential},
                      {"axes", io::axes_text(layout.axes)},
                      {"shape", layout.shape()},
                      {"sites", layout.site_count()},
                      {"frames", layout.times.size()},
                      {"mask", layout.mask},
                      {"length_unit", layout.length_unit},
                      {"time_unit", layout.time_unit},
                      {"potential_unit", layout.potential_unit}};
  describe_layout(file.path().filename(), layout, notes);
  if (layout.length_unit.empty())
    notes.note("lengths have no unit, so they are taken as mm; if not, give --length-unit");
  if (layout.time_unit.empty())
    notes.note(
        "times have no unit, so they are taken as the cell model's; if not, give --time-unit");
  // Of all the models' units of time, this one is the longest, and so flags the fewest recordings.
  std::ignore =
      load_recording(file, layout, options, cells::model_named("aliev-panfilov", ""), notes);
}

}  // namespace

Outcome inspect_recording(const RecordingOptions& options, const io::LayoutHints& hints) {
  const io::ArrayFile file(options.recording);
  const std::string potential = likely_potential(file, options);
  const bool is_state = is_initial_state(file);
  const std::string_view format = io::array_format_of(file.path());
  Outcome outcome{{{"kind", is_state ? "initial state" : "recording"}, {"format", format}},
                  fmt::format("{}: {} ({})\n", file.path().string(),
                              is_state ? "an initial state" : "a recording", format)};
  std::vector<std::string> notes;
  std::vector<std::string> needs;
  io::Json tried = io::Json::object();
  try {
    if (!is_state)
      try_as_recording(file, options, hints,
                       {.note = [&](std::string_view line) { notes.emplace_back(line); }}, tried);
  } catch (const InputError& lack) {
    needs.emplace_back(lack.what());
  }
  // Only now, when the potential's range is known without reading it again.
  list_arrays(file, potential, outcome);
  outcome.result.update(tried);
  outcome.result["notes"] = notes;
  outcome.result["needed"] = needs;
  for (const std::string& note : notes) outcome.summary += note + '\n';
  if (!needs.empty()) {
    outcome.summary += fmt::format("Needed: {}\n", needs.front());
  } else {
    outcome.summary += is_state ? "Give it to ep fit with --initial-state.\n"
                                : "Ready for ep fit, with a --model.\n";
  }
  return outcome;
}

}  // namespace auricle::workflow
