#include "io/case/case_file.hpp"
#include "io/case/stimulus_file.hpp"
#include "simulation/plan.hpp"
#include "simulation/protocol.hpp"
#include "workflow/case_description.hpp"
#include "workflow/ep_simulate.hpp"
#include "workflow/inspect_kinds.hpp"

namespace auricle::workflow {
namespace {

void add_stimuli(const std::vector<geometry::Stimulus>& stimuli, Inspection& found) {
  constexpr std::size_t kMostShown = 20;
  io::Json listed = io::Json::array();
  std::string text = fmt::format("Stimuli: {}", stimuli.size());
  for (const geometry::Stimulus& stimulus : stimuli) {
    const char* const kind = io::kStimulusKinds.at(static_cast<int>(stimulus.kind));
    const std::vector<double>& onsets = stimulus.onsets;
    listed.push_back({{"kind", kind},
                      {"value", stimulus.value},
                      {"duration", stimulus.duration},
                      {"count", onsets.size()},
                      {"first", onsets.front()},
                      {"last", onsets.back()}});
    if (listed.size() > kMostShown) continue;
    text += fmt::format("\n    {} of {:g} at t = {:g}", kind, stimulus.value, onsets.front());
    if (onsets.size() > 1) text += fmt::format(" to {:g}, {} times", onsets.back(), onsets.size());
    if (stimulus.duration > 0) text += fmt::format(", lasting {:g}", stimulus.duration);
  }
  found.add({{"stimuli", listed}}, text);
}

/// Prepares the simulation, which is where a case may still be refused.
void add_plan(const simulation::Case& setup, Inspection& found) {
  try {
    const auto [plan, tissue] = discretise(setup);
    const simulation::Protocol protocol(setup, tissue, 0);
    found.add({{"solver", {{"nodes", plan.nodes}, {"time_step", plan.time_step}}}},
              fmt::format("Solver: {} nodes, in steps of {:.3g}", plan.nodes, plan.time_step));
  } catch (const InputError& fault) {
    found.need(fault.what());
  }
}

}  // namespace

Outcome inspect_case(const io::Path& file) {
  const std::string text = case_text(file);
  const io::TomlValue document = io::TomlValue::parse(text, file);
  if (document.find("stimulus") && !document.find("model") && !document.find("time")) {
    Inspection found(file, "stimulus file");
    add_stimuli(io::read_stimuli(file), found);
    return std::move(found).finish("Ready for ep fit --stimuli.");
  }
  const auto [setup, inputs] = io::parse_case(text, file);
  Inspection found(file, "case");
  describe_case(setup, {.note = [&](std::string_view line) { found.add({}, line); }});
  const io::Json parameters = parameter_values(setup);
  std::vector<std::string> values;
  for (const auto& [name, value] : parameters.items()) {
    values.push_back(fmt::format("{} = {:g}", name, value.get<double>()));
  }
  found.add({{"model", setup.model.name},
             {"parameters", parameters},
             {"sites", simulation::site_count(setup.domain)},
             {"frames", frame_count(setup)},
             {"time", {setup.start, setup.end}},
             {"inputs", std::vector<std::string>(inputs.begin(), inputs.end())}},
            fmt::format("Parameters: {}", fmt::join(values, ", ")));
  add_stimuli(setup.stimuli, found);
  add_plan(setup, found);
  if (setup.stimuli.empty() && setup.initial.values.empty()) {
    found.warn("there is no stimulus or initial state, so the tissue stays at rest");
  }
  return std::move(found).finish("Ready for ep simulate.");
}

}  // namespace auricle::workflow
