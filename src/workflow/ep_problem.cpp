#include "workflow/ep_problem.hpp"

#include <algorithm>

#include "io/case/stimulus_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pinn/signal/traces.hpp"
#include "pinn/training/forcing.hpp"
#include "pinn/training/survey.hpp"
#include "workflow/ep_domain.hpp"
#include "workflow/ep_initial_state.hpp"
#include "workflow/ep_setting.hpp"

namespace auricle::workflow {
namespace {

void add_estimate(const std::string& name, pinn::Problem& problem) {
  const cells::CellModel& model = problem.cells;
  const std::size_t index = name == "D" ? model.values.size() : model.index_of(name, "--estimate");
  if (problem.parameters()[index] == 0) {
    throw InputError("--estimate", fmt::format("the first guess of {} is 0", name),
                     "give a positive one with --set");
  }
  if (name != "D" && !pinn::has_gradient(model, index)) {
    throw InputError("--estimate",
                     fmt::format("{} has no gradient: it is unused, or only moves a switch", name),
                     "give its value with --set");
  }
  if (std::ranges::count(problem.estimated, index) == 0) problem.estimated.push_back(index);
}

pinn::Problem cell_problem(const ProblemOptions& options) {
  pinn::Problem problem{.cells = cells::model_named(options.model, "--model")};
  problem.cells.use_set(options.parameter_set, "--parameter-set");
  problem.diffusion = problem.cells.default_diffusion;
  for (const std::string& setting : options.settings) {
    problem.diffusion = apply_setting(setting, problem.cells).value_or(problem.diffusion);
  }
  for (const std::string& name : options.estimate) add_estimate(name, problem);
  const auto is_excited = [](const pinn::Excursion& u) { return u.high > 0.5 && u.high < 5; };
  if (!is_excited(pinn::action_potential(problem.cells).front())) {
    throw InputError("--set", "with these parameters a cell has no action potential");
  }
  return problem;
}

geometry::Mesh read_tissue_mesh(const ProblemOptions& options, const std::string& length_unit,
                                RunFolder& folder) {
  for (const io::Path& file : io::files_of_mesh(options.mesh)) folder.add_input(file);
  return read_recording_mesh(
      options.mesh, {.unit = options.mesh_unit, .fibre_file = options.fibre_file}, length_unit);
}

void describe_problem(const ProblemOptions& options, const io::Layout& layout,
                      const pinn::Problem& problem, std::size_t blank, const Progress& progress) {
  const auto [low, high] = pinn::sample_range(problem.recording.values);
  progress.note(
      fmt::format("in the model: V from {:.3g} to {:.3g}; t from {:g} to {:g} in units of {:g} ms",
                  low, high, problem.recording.times.front(), problem.recording.times.back(),
                  problem.cells.milliseconds_per_time_unit));
  if (layout.time_unit.empty() && problem.cells.milliseconds_per_time_unit != 1)
    progress.note("times have no unit, so they are taken as the model's; if not, give --time-unit");
  progress.note(fmt::format(
      "tissue: {}; {} cells; D = {:g} mm² per time unit{}", problem.domain.description(),
      problem.cells.name, problem.diffusion,
      options.across == 1 ? ", in all directions"
                          : fmt::format(" along the fibres, {:g} of that across", options.across)));
  if (blank > 0 && layout.is_grid() && std::holds_alternative<pinn::Box>(problem.domain.shape)) {
    progress.note(fmt::format(
        "{} sites have no samples and count as tissue; if they are not, give a --mask", blank));
  }
}

/// The model must not depend on how the file was arranged.
io::Layout layout_used(const io::Layout& layout, pinn::Interval time, const pinn::Units& units) {
  io::Layout used{.axes = io::usual_order(layout.lengths),
                  .coordinates = layout.coordinates,
                  .times = layout.times,
                  .length_unit = layout.length_unit,
                  .time_unit = layout.time_unit};
  std::erase_if(used.times,
                [&](double t) { return t * units.time < time.begin || t * units.time > time.end; });
  used.measure_axes();
  return used;
}

}  // namespace

LoadedProblem load_problem(const ProblemOptions& options, RunFolder& folder,
                           const Progress& progress) {
  pinn::Problem problem = cell_problem(options);
  for (const io::Path& input : {options.recording, options.fibre_file, options.initial_state,
                                options.stimuli, options.mask}) {
    if (!input.empty()) folder.add_input(input);
  }

  // A mesh may give the recording its sites, or else take its unit from the recording.
  std::optional<geometry::Mesh> mesh;
  io::LayoutHints hints;
  if (!options.mesh.empty()) {
    hints.nodes = [&] {
      const std::string& unit = options.reading.length_unit;
      return nodes_in_unit(mesh.emplace(read_tissue_mesh(options, unit, folder)), unit);
    };
  }
  const io::ArrayFile file(options.recording);
  const io::Layout layout = io::find_layout(file, options.reading, hints);
  if (!options.mesh.empty() && !mesh) mesh = read_tissue_mesh(options, layout.length_unit, folder);
  describe_layout(options.recording, layout, progress);
  LoadedRecording loaded = load_recording(file, layout, options, problem.cells, progress);

  if (!options.initial_state.empty()) {
    if (loaded.recording.times.front() > loaded.units.time * layout.times.front()) {
      throw InputError("--time-range", "--initial-state is of a frame that this leaves out");
    }
    problem.initial_gates =
        read_initial_gates(options, problem.cells, layout, loaded.recording, progress);
  }
  problem.nodes = mesh ? mesh->nodes : loaded.recording.sites;
  problem.domain = choose_domain(options, loaded, std::move(mesh));
  if (!options.stimuli.empty()) problem.stimuli = io::read_stimuli(options.stimuli);
  pinn::check_stimuli(problem);
  problem.recording = std::move(loaded.recording);
  const std::vector<char> sampled = pinn::sites_with_samples(problem.recording);
  problem.places = locate_sites(
      problem.domain, problem.recording, [&](std::size_t site) { return sampled[site] == 0; },
      options.recording);
  describe_problem(options, layout, problem, std::ranges::count(sampled, 0), progress);
  io::Layout used = layout_used(layout, problem.recording.time(), loaded.units);
  return {std::move(problem), std::move(loaded.units), std::move(used)};
}

io::Json settings_of(const ProblemOptions& options) {
  io::Json settings{{"model", options.model},
                    {"parameter_set", options.parameter_set},
                    {"mesh_unit", options.mesh_unit},
                    {"set", options.settings},
                    {"estimate", options.estimate},
                    {"initial_axes", options.initial_axes},
                    {"box", options.box},
                    {"shell", options.shell},
                    {"fibre", options.fibre},
                    {"across", options.across}};
  settings.update(recording_settings(options));
  return settings;
}

}  // namespace auricle::workflow
