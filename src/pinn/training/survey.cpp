#include "pinn/training/survey.hpp"

#include <algorithm>

#include "pinn/kernel/residual.hpp"

namespace auricle::pinn {
namespace {

template <class Model>
Monodomain<Model, double> with_values(const cells::CellModel& model) {
  Monodomain<Model, double> equations{};
  std::ranges::copy(model.values, equations.parameters.begin());
  return equations;
}

template <class Model>
std::vector<Excursion> excursions_of(Model /*type*/, const cells::CellModel& model) {
  constexpr double kStep = 0.01;
  constexpr double kLongestMilliseconds = 2000;
  const auto parameters = with_values<Model>(model).parameters;
  typename Local<Model, double>::Variables state;
  std::vector<Excursion> excursions;
  for (std::size_t v = 0; v < state.size(); ++v) {
    state[v] = model.variables[v].rest;
    excursions.push_back({.low = state[v], .high = state[v]});
  }
  state[0] = 0.35;  // Past every model's threshold.
  double time = 0;
  for (; state[0] > 0.02 && time * Model::kMillisecondsPerTimeUnit < kLongestMilliseconds;
       time += kStep) {
    const auto rates = Model::rates(parameters, state);
    for (std::size_t v = 0; v < state.size(); ++v) {
      state[v] += kStep * rates[v];
      excursions[v].low = std::min(excursions[v].low, state[v]);
      excursions[v].high = std::max(excursions[v].high, state[v]);
      excursions[v].rate += kStep * rates[v] * rates[v];
    }
  }
  for (Excursion& excursion : excursions) excursion.rate = std::sqrt(excursion.rate / time);
  return excursions;
}

template <class Model>
bool has_slope(Model /*type*/, const cells::CellModel& model, std::size_t parameter) {
  const auto equations = with_values<Model>(model);
  Random random(0);
  for (int trial = 0; trial < 10'000; ++trial) {
    Local<Model, double> at{};
    for (double& value : at.state) value = random.uniform();
    for (double& weight : at.rate) weight = random.uniform();
    if (equations.parameter_gradient(at, at, parameter) != 0) return true;
  }
  return false;
}

}  // namespace

std::vector<Excursion> action_potential(const cells::CellModel& model) {
  return std::visit([&](auto type) { return excursions_of(type, model); }, model.equations);
}

bool has_gradient(const cells::CellModel& model, std::size_t parameter) {
  return std::visit([&](auto type) { return has_slope(type, model, parameter); }, model.equations);
}

int frames_with_samples(const Recording& recording) {
  int frames = 0;
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    const std::span values(&recording.values[recording.index(frame, 0)], recording.sites.size());
    if (!std::ranges::all_of(values, [](float value) { return std::isnan(value); })) ++frames;
  }
  return frames;
}

double activations_per_site(const Recording& recording) {
  // Two thresholds, so that noise about one of them does not count.
  constexpr float kResting = 0.3F;
  constexpr float kExcited = 0.6F;
  std::vector<char> seen(recording.sites.size());
  std::vector<char> excited(recording.sites.size());
  std::size_t activations = 0;
  for (std::size_t frame = 0; frame < recording.times.size(); ++frame) {
    for (std::size_t site = 0; site < seen.size(); ++site) {
      const float value = recording.values[recording.index(frame, site)];
      if (std::isnan(value)) continue;
      seen[site] = 1;
      if (excited[site] == 0 && value > kExcited) ++activations;
      excited[site] = value > (excited[site] == 0 ? kExcited : kResting) ? 1 : 0;
    }
  }
  return activations / std::max<double>(1, std::ranges::count(seen, 1));
}

}  // namespace auricle::pinn
