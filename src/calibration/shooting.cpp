#include "calibration/shooting.hpp"

#include "calibration/imitation.hpp"
#include "core/threads.hpp"

namespace auricle::calibration {
namespace {

/// For the states that the adjoint keeps.
constexpr double kComfortableBytes = 4e8;
constexpr double kMostBytes = 1.2e9;

}  // namespace

Effort::Effort(const Task& task, const simulation::Case& fixed, std::size_t nodes, double decay,
               std::span<const Frames> frames)
    : stages(simulation::stages_needed(*fixed.solver.time_step * decay)),
      state_bytes(sizeof(float) * fixed.model.variables.size() * nodes),
      windows(frames.size()) {
  const std::vector<double>& times = task.problem.recording.times;
  for (const auto [first, count] : frames) {
    steps += (times[first + count - 1] - times[first]) / *fixed.solver.time_step;
  }
}

/// Few steps between checkpoints keep their replay in the cache, and many save memory.
int Effort::checkpoint_steps() const {
  const double least_memory = std::sqrt(steps / (stages * windows));
  const double between =
      std::ceil(std::max(6.0, std::min(steps * state_bytes / kComfortableBytes, least_memory)));
  const double bytes = state_bytes * (steps / between + windows * between * stages);
  if (bytes > kMostBytes) {
    throw InputError("the calibration",
                     fmt::format("its derivatives need {:.1f} GB, but the limit is {:.1f}",
                                 bytes / 1e9, kMostBytes / 1e9),
                     "use a shorter recording, or a larger --tolerance");
  }
  return static_cast<int>(between);
}

Estimate Estimate::plus(double share, const Estimate& step) const {
  Estimate sum{logs + share * step.logs, hidden};
  for (std::size_t w = 0; w < hidden.size(); ++w) sum.hidden[w] += share * step.hidden[w];
  return sum;
}

simulation::Case case_at(const Task& task, const Basis& basis, const Estimate& estimate) {
  simulation::Case setup = task.with(estimate.logs);
  if (task.options.map_diffusion) {
    // Any more would be no tissue, and would take a step too many stages.
    constexpr float kWidest = 5;
    const Vector logs = HiddenState::log_map(basis, estimate.hidden.front());
    std::ranges::copy(logs.array().max(-kWidest).min(kWidest).exp(), setup.diffusion.map.begin());
  }
  return setup;
}

Shooting::Shooting(const Task& task, const Basis& basis, const pinn::Field& field,
                   simulation::Case fixed, std::span<const Frames> windows, Derivatives derivatives)
    : task_(task),
      basis_(basis),
      fixed_(std::move(fixed)),
      rig_(fixed_, task.problem.recording, task.reach),
      setting_(task, basis, rig_, field),
      windows_(windows.begin(), windows.end()) {
  const Effort effort(task, fixed_, rig_.tissue.nodes, fastest_decay(rig_.tissue.laplacian),
                      windows);
  work_ = effort.steps * effort.stages * rig_.tissue.nodes;
  const int between = derivatives == Derivatives::kYes ? effort.checkpoint_steps() : 0;
  for (const Frames& frames : windows) {
    starts_.emplace_back(setting_, frames.first);
    shots_.emplace_back(rig_, frames, between);
  }
}

std::vector<Vector> Shooting::run(const Estimate& estimate, float gain) {
  at_ = estimate;
  const simulation::Case setup = case_at(task_, basis_, estimate);
  dynamics_.emplace(rig_.dynamics(setup.model, setup.diffusion));
  std::vector<Vector> residuals(shots_.size());
  parallel_for(shots_.size(),
               [&](std::size_t w) { residuals[w] = shots_[w].run(*dynamics_, start(w), gain); });
  return residuals;
}

Change Shooting::change_along(const Direction& direction,
                              std::deque<simulation::Laplacian>& others) const {
  const cells::CellModel& model = dynamics_->model;
  const auto index =
      direction.parameter ? std::optional(task_.estimated[*direction.parameter]) : std::nullopt;
  Change change;
  // A difference of two operators, because slanting fibres enter a grid's in no simple way.
  constexpr float kScale = 1000;
  const bool is_across = index == across_index(model);
  if (is_across) {
    simulation::Diffusion scaled = case_at(task_, basis_, at_).diffusion;
    scaled.base = {kScale * scaled.base.along, (kScale + 1) * scaled.base.across};
    change = {.own = -kScale, .other = &others.emplace_back(rig_.laplacian(scaled))};
  } else if (index == along_index(model)) {
    change.own = 1;
  } else if (index) {
    change.parameters.resize(model.values.size());
    change.parameters[*index] = model.values[*index];
  }
  if (task_.options.map_diffusion) {
    const Vector logs = HiddenState::log_map(basis_, direction.hidden)(rig_.site_of_node);
    if (!is_across) change.other = &others.emplace_back(dynamics_->laplacian);
    std::get<simulation::Couplings>(others.back()).scale([&](std::size_t a, std::size_t b) {
      const float share = (logs[a] + logs[b]) / 2;
      return is_across ? 1 + share / kScale : share;
    });
  }
  return change;
}

std::vector<Vector> Shooting::push(std::size_t window, std::span<const Direction> directions) {
  std::deque<simulation::Laplacian> others;
  std::vector<Tangent> tangents;
  for (const Direction& direction : directions) {
    tangents.push_back({change_along(direction, others),
                        starts_[window].push(at_.hidden[window], direction.hidden)});
  }
  return shots_[window].push(std::move(tangents));
}

std::vector<Shooting::Masked> Shooting::mask_parameters(std::size_t window) {
  std::deque<simulation::Laplacian> others;
  std::vector<Change> changes;
  changes.reserve(task_.estimated.size());
  for (std::size_t p = 0; p < task_.estimated.size(); ++p) {
    changes.push_back(change_along({0 * at_.hidden[window], p}, others));
  }
  std::vector<Tangent> tangents;
  std::vector<Masked> masked;
  for (State& gates : cancelling_gates(shots_[window], changes, start(window))) {
    starts_[window].keep_given_gates(gates);
    double& size = masked.emplace_back().size;
    for (std::size_t v = 1; v < gates.variables(); ++v) size += gates[v].cwiseAbs2().mean();
    tangents.push_back({changes[tangents.size()], std::move(gates)});
  }
  std::vector<Vector> images = shots_[window].push(std::move(tangents));
  for (std::size_t p = 0; p < masked.size(); ++p) masked[p].image = std::move(images[p]);
  return masked;
}

std::vector<Vector> Shooting::gate_scalings() const {
  const Eigen::Index size = HiddenState::size(task_, basis_);
  std::vector<Vector> scalings;
  for (std::size_t gate = 1; gate < fixed_.model.variables.size(); ++gate) {
    scalings.emplace_back(Vector::Unit(size, size - gate));
  }
  return scalings;
}

Shooting::Gradient Shooting::pull(std::size_t window, const Vector& weights) {
  Shot::Gradient gradient = shots_[window].pull(weights);
  return {starts_[window].pull(at_.hidden[window], gradient), std::move(gradient.samples)};
}

}  // namespace auricle::calibration
