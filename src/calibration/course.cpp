#include "calibration/course.hpp"

#include <algorithm>

#include "calibration/shot.hpp"

namespace auricle::calibration {
namespace {

constexpr double kMostForecastSteps = 1e8;
/// Between chances to stop.
constexpr int kStepsInLeg = 500;

using Visitor = std::function<void(std::size_t index, const State& state)>;

State state_of(const Course::Start& start, const Rig& rig) {
  State state(rig.setup.model.variables.size(), rig.tissue.nodes);
  const auto fits = [&](const std::vector<float>& values) {
    return values.size() == state.nodes();
  };
  if (start.state.size() != state.variables() || !std::ranges::all_of(start.state, fits)) {
    throw InputError(rig.setup.where, "the saved state does not fit the tissue",
                     "restore the run's files, or calibrate again");
  }
  for (std::size_t v = 0; v < state.variables(); ++v) {
    std::ranges::copy(start.state[v], state[v].begin());
  }
  return state;
}

/// Visits `times`, which lie in the window from `start` or after the recording.
void follow(const Rig& rig, const Course& course, const Course::Start& start,
            std::span<const double> times, const Visitor& visit, const Progress& progress) {
  const std::vector<double>& frames = course.recording.times;
  std::vector<double> stops(frames.begin() + start.frame,
                            std::ranges::upper_bound(frames, times.back()));
  stops.insert(stops.end(), times.begin(), times.end());
  std::ranges::sort(stops);
  const Dynamics dynamics = rig.dynamics(rig.setup.model, rig.setup.diffusion);
  State state = state_of(start, rig);
  Flow flow(dynamics, state);
  std::size_t frame = start.frame;
  std::size_t visited = 0;
  const Timeline timeline(rig, stops, kStepsInLeg);
  for (const auto& [reset, stop, steps] : timeline.legs()) {
    if (reset != nullptr) reset->apply(state);
    if (stop && frame < frames.size() && frames[frame] == stops[*stop]) {
      correct(rig, frame++, course.gain, state);
    } else if (stop) {
      visit(visited++, state);
    }
    if (!flow.advance(steps, state)) {
      throw std::runtime_error("the calibrated simulation diverged");
    }
    progress.advance(static_cast<double>(visited) / times.size(), "simulating");
  }
}

/// Visits `times`, each from the start of its own window.
void follow_all(const Rig& rig, const Course& course, std::span<const double> times,
                const Visitor& visit, const Progress& progress) {
  auto end = times.end();
  for (auto start = course.starts.rbegin(); start != course.starts.rend(); ++start) {
    const auto begin = std::ranges::lower_bound(times, course.recording.times[start->frame]);
    const auto visit_later = [&](std::size_t index, const State& state) {
      visit(begin - times.begin() + index, state);
    };
    if (begin != end) follow(rig, course, *start, {begin, end}, visit_later, progress);
    end = begin;
  }
}

}  // namespace

std::vector<std::vector<float>> predict(const simulation::Case& setup, const Course& course,
                                        std::span<const geometry::Point> points,
                                        std::span<const double> times, int variables,
                                        const Progress& progress) {
  const std::vector<double>& frames = course.recording.times;
  if ((times.back() - frames.front()) / *setup.solver.time_step > kMostForecastSteps) {
    throw InputError("--at",
                     fmt::format("the forecast needs more than {:g} steps", kMostForecastSteps),
                     "check the unit of t");
  }
  std::vector<double> wanted(times.begin(), times.end());
  for (double& time : wanted) time = std::max(time, frames.front());  // Rounding.
  const Rig rig(setup, course.recording, course.reach);
  const Weights sampling = rig.sampling(points);
  std::vector<std::vector<float>> values(variables);
  for (auto& variable : values) variable.resize(points.size() * times.size());
  const auto keep = [&](std::size_t frame, const State& state) {
    for (int v = 0; v < variables; ++v) {
      std::ranges::copy(apply(sampling, state[v]), &values[v][frame * points.size()]);
    }
  };
  follow_all(rig, course, wanted, keep, progress);
  return values;
}

Misfit held_out_misfit(const simulation::Case& setup, const Course& course,
                       const pinn::Recording& whole, const Progress& progress) {
  const Rig rig(setup, course.recording, course.reach);
  double samples = 0;
  double squares = 0;
  const auto compare = [&](std::size_t frame, const State& state) {
    if (std::ranges::binary_search(course.recording.times, whole.times[frame])) return;
    const Vector predicted = apply(rig.to_sites, state[0]);
    for (Eigen::Index site = 0; site < predicted.size(); ++site) {
      const double error = predicted[site] - whole.values[whole.index(frame, site)];
      if (std::isnan(error)) continue;
      ++samples;
      squares += error * error;
    }
  };
  follow_all(rig, course, whole.times, compare, progress);
  return {samples, std::sqrt(squares / samples)};
}

simulation::InitialState last_state(const simulation::Case& setup, const Course& course) {
  const Rig rig(setup, course.recording, course.reach);
  simulation::InitialState last{.points = rig.positions};
  const auto keep = [&](std::size_t /*index*/, const State& state) {
    for (std::size_t v = 0; v < state.variables(); ++v) {
      last.values[std::string(setup.model.variables[v].name)].assign(state[v].begin(),
                                                                     state[v].end());
    }
  };
  follow(rig, course, course.starts.back(), std::span(course.recording.times).last(1), keep, {});
  return last;
}

}  // namespace auricle::calibration
