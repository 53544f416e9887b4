#include "calibration/task.hpp"

#include <algorithm>

#include "calibration/weights.hpp"
#include "geometry/nearest.hpp"
#include "pinn/training/survey.hpp"
#include "simulation/front.hpp"

namespace auricle::calibration {
namespace {

constexpr std::size_t kMostSamples = 20'000'000;

double front_thickness(const pinn::Problem& problem) {
  return std::sqrt(problem.diffusion / simulation::cell_rates(problem.cells).growth);
}

/// How many cells between the walls have every site at a centre, if any number does.
std::optional<int> cells_under(std::vector<double> along, double low, double high) {
  constexpr double kSlack = 1e-2;  // Of a cell.
  std::ranges::sort(along);
  double gap = high - low;
  for (std::size_t i = 1; i < along.size(); ++i) {
    if (along[i] - along[i - 1] > 1e-4 * (high - low)) gap = std::min(gap, along[i] - along[i - 1]);
  }
  const double cells = std::round((high - low) / gap);
  const auto is_centred = [&](double x) {
    return std::abs(std::remainder((x - low) / (high - low) * cells - 0.5, 1)) < kSlack;
  };
  if (cells < 4 || !std::ranges::all_of(along, is_centred)) return std::nullopt;
  return static_cast<int>(cells);
}

/// The recording's own grid if it has one, and otherwise one that just shows a front.
simulation::Domain domain_of(const pinn::Box& box, const pinn::Problem& problem) {
  if (!box.walled) {
    throw InputError("--box", "scattered sites do not say where the tissue ends",
                     "give its walls, or a --mesh");
  }
  geometry::Grid grid{.dimension = box.axes, .origin = box.low};
  for (int axis = 0; axis < box.axes; ++axis) {
    std::vector<double> along;
    along.reserve(problem.recording.sites.size());
    for (const Point& site : problem.recording.sites) along.push_back(site[axis]);
    const double length = box.high[axis] - box.low[axis];
    const double needed = std::clamp(length / (1.5 * front_thickness(problem)), 4.0, 1e4);
    grid.cells[axis] = cells_under(along, box.low[axis], box.high[axis]).value_or(needed);
    grid.spacing[axis] = length / grid.cells[axis];
  }
  return grid;
}

simulation::Domain domain_of(const pinn::Shell& shell, const pinn::Problem& /*problem*/) {
  if (shell.inner == 0) throw InputError("--shell", "a simulated shell needs a hollow");
  return geometry::Shell{shell.inner, shell.outer, 10'000};
}

simulation::Domain domain_of(const pinn::Chart& chart, const pinn::Problem& /*problem*/) {
  return chart.mesh();
}

simulation::Diffusion diffusion_of(const pinn::Problem& problem) {
  simulation::Diffusion diffusion{.base = {problem.diffusion, problem.diffusion}};
  if (const auto* box = std::get_if<pinn::Box>(&problem.domain.shape)) {
    diffusion.base.across *= box->fibres.across;
    diffusion.fibre = box->fibres.direction;
  } else if (const auto* chart = std::get_if<pinn::Chart>(&problem.domain.shape)) {
    diffusion.base.across *= chart->across();
  }
  return diffusion;
}

/// Lists of nodes come to count the domain's sites.
std::vector<geometry::Stimulus> stimuli_of(const pinn::Problem& problem,
                                           const simulation::Domain& domain) {
  std::vector<geometry::Stimulus> stimuli = problem.stimuli;
  for (geometry::Stimulus& stimulus : stimuli) {
    auto* const nodes = std::get_if<geometry::NodeList>(&stimulus.place);
    if (nodes == nullptr) continue;
    const geometry::NearestPoints sites(simulation::sites_of(domain));
    for (int& node : *nodes) node = sites.nearest(problem.nodes[node]);
  }
  return stimuli;
}

double median_gap(const std::vector<Point>& sites, const std::vector<int>& neighbours) {
  std::vector<double> gaps(sites.size());
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = norm(sites[i] - sites[neighbours[i]]);
  std::ranges::nth_element(gaps, gaps.begin() + std::ssize(gaps) / 2);
  return gaps[gaps.size() / 2];
}

}  // namespace

std::vector<double> parameters_of(const simulation::Case& setup) {
  std::vector<double> all = setup.model.values;
  const auto [along, across] = setup.diffusion.base;
  all.insert(all.end(), {along, across / along});
  return all;
}

std::string_view parameter_name(const cells::CellModel& model, std::size_t index) {
  if (index < model.parameters.size()) return model.parameters[index].name;
  return index == along_index(model) ? "D" : "across";
}

Task::Task(const pinn::Problem& source, const Options& choices)
    : problem(source),
      options(choices),
      setup{.model = source.cells,
            .domain = source.domain.visit([&](const auto& s) { return domain_of(s, source); }),
            .diffusion = diffusion_of(source),
            .start = source.recording.times.front(),
            .end = source.recording.times.back(),
            .solver = choices.solver,
            .where = "the calibration"},
      estimated(source.estimated),
      neighbours(neighbours_of(source.recording.sites)),
      beats(activations_per_site(source.recording)) {
  if (source.recording.values.size() > kMostSamples) {
    throw InputError(setup.where,
                     fmt::format("{} samples pass the limit of {}", source.recording.values.size(),
                                 kMostSamples),
                     "keep fewer frames, with --train-every or --time-range");
  }
  if (setup.solver.refine) {  // No finer simulation follows, so the step is the simulator's usual.
    setup.solver.tolerance =
        std::min(setup.solver.tolerance, simulation::SolverOptions().tolerance);
  }
  setup.stimuli = stimuli_of(source, setup.domain);
  const double gap = median_gap(source.recording.sites, neighbours);
  reach = std::min(gap > 0 ? gap : HUGE_VAL, 4 * front_thickness(source));
  if (options.estimate_across) estimated.push_back(across_index(setup.model));
  if (options.map_diffusion) {
    std::erase(estimated, along_index(setup.model));  // The map's level is D.
    setup.diffusion.map.assign(simulation::site_count(setup.domain), 1);
  }
}

simulation::Case Task::with(const Eigen::VectorXd& logs) const {
  std::vector<double> all = parameters_of(setup);
  for (Eigen::Index e = 0; e < logs.size(); ++e) all[estimated[e]] = std::exp(logs[e]);
  simulation::Case changed = setup;
  const double along = all[along_index(setup.model)];
  changed.diffusion.base = {along, along * all[across_index(setup.model)]};
  changed.model.values.assign(all.begin(), all.end() - 2);
  return changed;
}

Eigen::VectorXd Task::logs_of(std::span<const double> parameters) const {
  Eigen::VectorXd logs(estimated.size());
  for (Eigen::Index e = 0; e < logs.size(); ++e) logs[e] = std::log(parameters[estimated[e]]);
  return logs;
}

}  // namespace auricle::calibration
