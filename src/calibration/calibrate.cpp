#include "calibration/calibrate.hpp"

#include <algorithm>

#include "calibration/layout.hpp"
#include "calibration/linear_problem.hpp"

namespace auricle::calibration {
namespace {

/// Misfits that are not worth chasing: on the coarser of two grids, and on one that counts as
/// exact.
constexpr double kCoarseError = 1e-3;
constexpr double kRounding = 1e-5;
/// With such a misfit, short windows have done their job of getting the fronts to overlap.
constexpr double kCloseEnough = 5e-3;

/// Gauss-Newton on ever longer windows, then steps with the last derivatives on a finer simulation.
class Calibrator {
 public:
  Calibrator(const Task& task, const FirstGuess& guess, const Progress& progress)
      : task_(task),
        guess_(guess),
        progress_(progress),
        basis_(task.setup.domain),
        windows_(choose_windows(task)),
        precision_(task.options.solver.refine ? kRounding : kCoarseError),
        prior_(task.logs_of(parameters_of(task.setup))) {
    const Vector zeros = Vector::Zero(HiddenState::size(task, basis_));
    estimate_ = {prior_, std::vector(windows_.size(), zeros)};
    memory_.responses.assign(windows_.size(), std::vector(prior_.size(), zeros));
  }

  Calibration run() {
    const std::size_t intervals = windows_.back().count - 1;
    bool converged = false;
    for (const std::size_t share : {16, 8, 4, 2, 1}) {
      const std::size_t frames = (intervals + share - 1) / share + 1;
      if (share > 1 && frames < 3) continue;
      const bool is_first = !coarse_;
      shoot(frames);
      if (is_first) choose_start();
      converged = iterate(share == 1 ? 1 : 4);
    }
    // Settled parameters may ask for another grid or step than the last ones did.
    if (!is_planned()) {
      shoot(intervals + 1);
      converged = iterate(1);
    }
    return finish(converged);
  }

 private:
  [[nodiscard]] simulation::Case current_case() const { return case_at(task_, basis_, estimate_); }

  /// Weighs a sample against the prior.
  [[nodiscard]] double variance() const {
    return misfit_.total * misfit_.total + precision_ * precision_;
  }

  /// In a parameter's logarithm. The search does not chase smaller ones.
  [[nodiscard]] double least_step() const {
    return std::clamp(misfit_.systematic, precision_, 0.005);
  }

  [[nodiscard]] bool is_planned() const {
    const simulation::SolverOptions used = coarse_->rig().setup.solver;
    const simulation::SolverOptions wanted = planned(current_case()).solver;
    return *used.refine >= *wanted.refine && *used.time_step < 1.3 * *wanted.time_step;
  }

  void shoot(std::size_t frames) {
    std::vector<Frames> cut = windows_;
    for (Frames& window : cut) window.count = std::min(window.count, frames);
    linear_.reset();
    coarse_.emplace(task_, basis_, guess_.field, planned(current_case()), cut,
                    Shooting::Derivatives::kYes);
    evaluate(*coarse_);
  }

  /// What suited a shorter or coarser run may diverge in this one, and is then partly given up.
  void evaluate(Shooting& shooting) {
    for (int retreat = 0; retreat < 6; ++retreat) {
      accept(estimate_, shooting.run(estimate_, gain_));
      if (std::isfinite(misfit_.total)) return;
      for (Vector& hidden : estimate_.hidden) hidden /= 2;
      if (retreat >= 2) estimate_.logs = (estimate_.logs + prior_) / 2;
    }
    throw InputError(task_.setup.where, "the simulation diverges",
                     "check the model and the first guesses, or give a shorter --time-step");
  }

  void accept(const Estimate& estimate, std::vector<Vector> residuals) {
    estimate_ = estimate;
    residuals_ = std::move(residuals);
    misfit_ = misfit_of(residuals_, task_.neighbours);
  }

  /// The network's parameters are usually, but not always, better than the user's.
  void choose_start() {
    if (guess_.parameters.empty()) return;
    std::vector<double> parameters = parameters_of(task_.setup);
    std::ranges::copy(guess_.parameters, parameters.begin());
    const Estimate other{task_.logs_of(parameters), estimate_.hidden};
    if (misfit_of(coarse_->run(other, gain_), task_.neighbours).total < misfit_.total) {
      estimate_ = other;
    }
    evaluate(*coarse_);
  }

  /// Hard corrections bring in noise, which biases the parameters and so may seem to call for hard
  /// corrections. They soften whenever they can, but harden only if that helps, and by degrees
  /// unless the simulation has lost the recording.
  void adapt_gain() {
    const bool is_lost = misfit_.systematic_share() > 0.5;
    const float wanted = std::min(misfit_.gain(), is_lost ? 1 : 3 * gain_);
    if (std::abs(wanted - gain_) <= 0.25 * gain_) return;
    if (wanted < gain_ ||
        misfit_of(coarse_->run(estimate_, wanted), task_.neighbours).total < misfit_.total) {
      gain_ = wanted;
    }
    evaluate(*coarse_);
  }

  /// Returns whether it converged, to `slack` times the usual tolerance.
  bool iterate(double slack) {
    const int most =
        slack > 1 ? std::min(task_.options.max_iterations, 8) : task_.options.max_iterations;
    for (int iteration = 0; iteration < most; ++iteration) {
      if (slack > 1 && misfit_.total < kCloseEnough) return true;
      adapt_gain();
      if (iteration % 5 == 0) {
        memory_.curvatures = probe_curvatures(
            *coarse_, basis_, Random(task_.options.seed).stream(result_.history.size()));
      }
      linear_.emplace(*coarse_, variance(), prior_, memory_);
      const LinearProblem::Solution solution = solve_with_new_directions();
      memory_.responses = linear_->responses();
      memory_.last_step = solution.step.hidden;
      if (const auto converged = take(solution, *coarse_, slack)) return *converged;
    }
    return false;
  }

  /// How many directions are worth their time and memory in one iteration.
  [[nodiscard]] int affordable_directions() const {
    const double samples = task_.problem.recording.values.size();
    return static_cast<int>(
        std::clamp(std::min(std::sqrt(1.6e10 / coarse_->work()), 5e7 / samples), 6.0, 24.0));
  }

  LinearProblem::Solution solve_with_new_directions() {
    const double start = linear_->cost(estimate_, residuals_);
    LinearProblem::Solution solution = linear_->solve(estimate_, residuals_);
    for (int added = 0, idle = 0; added < affordable_directions() && idle < 2; ++added) {
      report();
      const double before = solution.cost;
      linear_->extend(solution);
      solution = linear_->solve(estimate_, residuals_);
      idle = before - solution.cost < 0.02 * (start - solution.cost) + 0.1 ? idle + 1 : 0;
    }
    return solution;
  }

  /// Moves along the step as far as pays. Returns whether the fit has converged, once it is over.
  std::optional<bool> take(const LinearProblem::Solution& solution, Shooting& shooting,
                           double slack) {
    const double start = linear_->cost(estimate_, residuals_);
    const double share = search(solution, start, shooting);
    const double fall = start - linear_->cost(estimate_, residuals_);
    result_.history.push_back({shooting.windows().back().count, *shooting.rig().setup.solver.refine,
                               misfit_.total, estimate_.logs});
    report();
    const Eigen::ArrayXd errors =
        (misfit_.inflation() * linear_->inverse_curvature().diagonal()).cwiseSqrt();
    const auto is_within = [&](double times) {
      return (std::max(share, 1.0) * solution.step.logs.array().abs() <=
              times * (0.5 * errors).max(least_step()))
          .all();
    };
    if (share == 0) return is_within(7 * slack);  // No step helps, so the derivatives are spent.
    if (is_within(slack) &&
        fall < slack * misfit_.samples * (0.005 + 0.1 * misfit_.systematic_share()))
      return true;
    return std::nullopt;
  }

  /// Returns the share of the step that was taken, and leaves `shooting` run there.
  double search(const LinearProblem::Solution& solution, double start, Shooting& shooting) {
    const Estimate from = estimate_;
    double lowest = start;
    const auto improves = [&](double share) {
      const Estimate trial = from.plus(share, solution.step);
      std::vector<Vector> residuals = shooting.run(trial, gain_);
      const double cost = linear_->cost(trial, residuals);
      if (cost >= lowest) return false;
      lowest = cost;
      accept(trial, std::move(residuals));
      return true;
    };
    double share = 1;
    while (!improves(share)) {
      share /= 3;
      if (share < 0.03 || start - solution.cost < 1) {
        evaluate(shooting);
        return 0;
      }
    }
    // A front that is out by more than its width pulls no harder than one that is out by that.
    const double longest = 0.5 / std::max(solution.step.logs.lpNorm<Eigen::Infinity>(), 0.06);
    if (share < 1 || start - lowest < 1.4 * (start - solution.cost)) return share;
    for (; 2 * share <= longest; share *= 2) {
      if (improves(2 * share)) continue;
      evaluate(shooting);
      break;
    }
    return share;
  }

  void report() const {
    const double length = 1.0 * coarse_->windows().back().count / windows_.back().count;
    progress_.advance(
        result_.covariance.size() > 0 ? 0.9 : 0.6 * length,
        fmt::format("iteration {}  RMSE {:.3g}", result_.history.size(), misfit_.total));
  }

  /// Steps with the coarse derivatives at hand. The first `growing` steps add directions, which a
  /// finer simulation needs to undo what the hidden state did to make up for the coarse one.
  bool polish(Shooting& shooting, int growing) {
    evaluate(shooting);
    for (int iteration = 0; iteration < task_.options.max_iterations; ++iteration) {
      const auto solution =
          iteration < growing ? solve_with_new_directions() : linear_->solve(estimate_, residuals_);
      if (const auto converged = take(solution, shooting, 1)) return *converged;
    }
    return false;
  }

  Calibration finish(bool converged) {
    result_.covariance =
        linear_->covariance(affordable_directions() / 2, misfit_.inflation(), progress_);
    result_.converged = polish(*coarse_, 0) && converged;
    result_.covariance += linear_->masking_covariance(estimate_, residuals_, misfit_.inflation());
    result_.discretisation_error.setZero(prior_.size());
    if (task_.options.solver.refine) return keep(*coarse_);

    Shooting fine(task_, basis_, guess_.field, refined(coarse_->rig().setup), windows_,
                  Shooting::Derivatives::kNo);
    const Eigen::VectorXd coarse_logs = estimate_.logs;
    result_.converged = polish(fine, 3) && result_.converged;
    // Richardson's estimate, for a scheme of second order.
    const Eigen::VectorXd error =
        (estimate_.logs - coarse_logs) / (kFinalRefinement * kFinalRefinement - 1);
    result_.discretisation_error = error.cwiseAbs();
    result_.covariance += error * error.transpose();
    return keep(fine);
  }

  Calibration keep(Shooting& shooting) {
    // The search may have stopped anywhere within such a step of the best estimate.
    result_.covariance.diagonal().array() += least_step() * least_step() / 3;
    result_.setup = current_case();
    result_.setup.solver = shooting.rig().setup.solver;
    result_.misfit = misfit_;
    result_.free_misfit = misfit_of(shooting.run(estimate_, 0), task_.neighbours);
    result_.course = {task_.problem.recording, task_.reach, gain_};
    for (std::size_t w = 0; w < windows_.size(); ++w) {
      const State state = shooting.start(w);
      Course::Start& start = result_.course.starts.emplace_back(Course::Start{windows_[w].first});
      for (std::size_t v = 0; v < state.variables(); ++v) {
        start.state.emplace_back(state[v].begin(), state[v].end());
      }
    }
    return std::move(result_);
  }

  const Task& task_;
  const FirstGuess& guess_;
  const Progress& progress_;
  Basis basis_;
  std::vector<Frames> windows_;
  double precision_;
  Eigen::VectorXd prior_;

  Estimate estimate_;
  float gain_ = 1;
  std::vector<Vector> residuals_;
  Misfit misfit_;
  Memory memory_;
  std::optional<Shooting> coarse_;
  std::optional<LinearProblem> linear_;
  Calibration result_;
};

}  // namespace

Calibration calibrate(const Task& task, const FirstGuess& guess, const Progress& progress) {
  return Calibrator(task, guess, progress).run();
}

}  // namespace auricle::calibration
