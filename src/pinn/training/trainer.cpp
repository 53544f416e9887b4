#include "pinn/training/trainer.hpp"

#include <algorithm>
#include <numeric>

#include "pinn/training/lbfgs.hpp"

namespace auricle::pinn {
namespace {

constexpr int kStepsPerRound = 200;
/// L-BFGS forgets its curvature between rounds, so its rounds are long.
constexpr int kIterationsPerRound = 500;
constexpr int kMaxRecoveries = 4;

double weighted_sum(const PerTerm<double>& losses, const PerTerm<double>& weights) {
  return std::inner_product(losses.begin(), losses.end(), weights.begin(), 0.0);
}

}  // namespace

Trainer::Trainer(const Problem& problem, const Recipe& recipe, std::optional<TrainingState> saved,
                 Gpu* gpu)
    : problem_(problem),
      recipe_(recipe),
      device_(gpu != nullptr ? gpu_device(problem, recipe, *gpu) : cpu_device(problem, recipe)) {
  for (const Window& window : recipe.windows) samplers_.emplace_back(problem, recipe, window.time);
  state_ = saved ? std::move(*saved) : first_state();
}

TrainingState Trainer::first_state() const {
  const Matrix logs(1, std::ssize(problem_.estimated));
  Snapshot first{.estimates = {logs, first_moments(logs)}};
  for (std::size_t w = 0; w < recipe_.windows.size(); ++w) {
    Learner& learner = first.learners.emplace_back();
    learner.layers = recipe_.windows[w].network.layers;
    for (const Matrix& layer : learner.layers) learner.moments.push_back(first_moments(layer));
    learner.stratum_losses = unknown_stratum_losses(samplers_[w], recipe_);
  }
  return {.now = first, .best = first};
}

void Trainer::train_round(const Progress& progress) {
  const std::size_t window = state_.window;
  Turn turn{window, network(window), state_.now.learners[window], state_.now.estimates,
            state_.step};
  if (window > 0) samplers_[window].start_from(network(window - 1));
  std::string early_stop;
  if (turn.step < recipe_.steps) {
    descend(turn, progress);
  } else {
    early_stop = polish(turn, progress);
  }
  keep_or_recover(std::move(turn));

  if (state_.recoveries > kMaxRecoveries) {
    state_.stop_reason = "the loss kept turning NaN, so the best state before that was kept";
  } else if (!early_stop.empty()) {
    state_.stop_reason = "L-BFGS stopped: " + early_stop;
  } else if (state_.step == recipe_.steps + recipe_.polish_iterations) {
    state_.stop_reason =
        recipe_.polish_iterations > 0
            ? fmt::format("L-BFGS used all its {} iterations", recipe_.polish_iterations)
            : fmt::format("all {} steps were taken", recipe_.steps);
  }
}

Step Trainer::step_at(int step, const Turn& turn) const {
  // Each recovery from NaN quarters the rates.
  const double share = std::ldexp(recipe_.rate_shape_at(step), -2 * state_.recoveries);
  const bool estimates_move = !problem_.estimated.empty() && recipe_.estimates_move_at(step);
  return {{Random(recipe_.seed).stream(turn.window).stream(step),
           recipe_.weights_at(step, turn.learner.losses)},
          recipe_.rate * share,
          estimates_move ? recipe_.parameter_rate * share : 0};
}

void Trainer::descend(Turn& turn, const Progress& progress) {
  const Objective objective(samplers_[turn.window], recipe_, recipe_.batch,
                            turn.learner.stratum_losses);
  const int end = std::min(turn.step + kStepsPerRound, recipe_.steps);
  std::vector<Step> steps;
  for (int step = turn.step; step < end; ++step) steps.push_back(step_at(step, turn));
  turn.learner.losses = device_->descend(
      objective, steps, turn,
      [&](int done, const PerTerm<double>& losses) { report(turn.step + done, losses, progress); });
  turn.step = end;
}

std::string Trainer::polish(Turn& turn, const Progress& progress) {
  const Sampler& sampler = samplers_[turn.window];
  const Objective objective(sampler, recipe_, recipe_.polish_batch,
                            unknown_stratum_losses(sampler, recipe_));
  const Device::Loss losses =
      device_->loss_on(objective, turn.network, {Random(recipe_.seed), recipe_.weights});
  const Differentiable loss = [&](const std::vector<Matrix>& at, std::vector<Matrix>& gradient) {
    turn.learner.losses = losses(at, gradient);
    report(turn.step, turn.learner.losses, progress);
    return weighted_sum(turn.learner.losses, recipe_.weights);
  };
  std::vector<Matrix> unknowns = turn.network.layers;
  unknowns.push_back(turn.estimates.logs);
  const int iterations =
      std::min(kIterationsPerRound, recipe_.steps + recipe_.polish_iterations - turn.step);
  std::string early_stop = minimise_lbfgs(loss, iterations, unknowns);
  std::vector<Matrix> unused = zeros_like(unknowns);
  loss(unknowns, unused);  // For the losses at the best point, which need not be the last tried.
  turn.network.layers.assign(unknowns.begin(), unknowns.end() - 1);
  turn.estimates.logs = unknowns.back();
  turn.step += iterations;
  return early_stop;
}

void Trainer::keep_or_recover(Turn turn) {
  const auto is_finite = [](const Matrix& m) {
    return std::ranges::all_of(m.flat(), [](float x) { return std::isfinite(x); });
  };
  if (!std::isfinite(weighted_sum(turn.learner.losses, recipe_.weights)) ||
      !std::ranges::all_of(turn.network.layers, is_finite) || !is_finite(turn.estimates.logs)) {
    state_.now = state_.best;
    ++state_.recoveries;
    return;
  }
  turn.learner.layers = std::move(turn.network.layers);
  state_.now.learners[turn.window] = std::move(turn.learner);
  state_.now.estimates = std::move(turn.estimates);
  state_.window = (turn.window + 1) % recipe_.windows.size();
  if (state_.window == 0) close_round(turn.step);
}

void Trainer::close_round(int step) {
  state_.step = step;
  Round round{.step = step, .estimates = physics().estimates()};
  for (const Learner& learner : state_.now.learners) {
    for (int term = 0; term < kTermCount; ++term) {
      round.losses[term] += learner.losses[term] / recipe_.windows.size();
    }
  }
  if (const double loss = weighted_sum(round.losses, recipe_.weights); loss < state_.best_loss) {
    state_.best = state_.now;
    state_.best_loss = loss;
  }
  state_.history.push_back(std::move(round));
}

void Trainer::report(int step, const PerTerm<double>& losses, const Progress& progress) const {
  const int all = recipe_.steps + recipe_.polish_iterations;
  // The windows take turns, so together they move through a round more slowly than each.
  const double ahead =
      state_.window * std::min(kStepsPerRound, all - state_.step) + step - state_.step;
  const double reached = state_.step + ahead / recipe_.windows.size();
  progress.advance(reached / all, fmt::format("step {:.0f} of {}  data {:.1e}  equations {:.1e}",
                                              reached, all, losses[kData], losses[kEquations]));
}

Network Trainer::network(std::size_t window) const {
  Network trained = recipe_.windows[window].network;
  trained.layers = state_.now.learners[window].layers;
  return trained;
}

Field Trainer::field() const {
  Field field{problem_.domain, recipe_.windows};
  for (std::size_t w = 0; w < field.windows.size(); ++w) field.windows[w].network = network(w);
  return field;
}

}  // namespace auricle::pinn
