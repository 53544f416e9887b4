#include "pinn/training/forcing.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pinn/training/survey.hpp"

namespace auricle::pinn {

Stimulation::Stimulation(const Problem& problem) : stimuli_(problem.stimuli) {
  if (!stimuli_.empty()) jump_time_ = 0.1 / action_potential(problem.cells).front().rate;
  for (geometry::Stimulus& stimulus : stimuli_) {
    trains_.push_back({stimulus.kind != geometry::Stimulus::Kind::kCurrent, !stimulus.gates.empty(),
                       static_cast<float>(stimulus.value), stimulus.duration, onsets_.size(),
                       stimulus.onsets.size()});
    onsets_.insert(onsets_.end(), stimulus.onsets.begin(), stimulus.onsets.end());
    auto* const list = std::get_if<geometry::NodeList>(&stimulus.place);
    if (list == nullptr) continue;
    std::ranges::sort(*list);
    if (!nodes_) nodes_.emplace(problem.nodes);
  }
}

Forcing<float> Stimulation::at(const Point& position, double time) const {
  return pulses().at(time, [&](std::size_t stimulus) { return covers(stimulus, position); });
}

bool Stimulation::covers(std::size_t stimulus, const Point& position) const {
  const auto& place = stimuli_[stimulus].place;
  if (const auto* const shape = std::get_if<geometry::Shape>(&place)) {
    return geometry::contains(*shape, position);
  }
  return std::ranges::binary_search(std::get<geometry::NodeList>(place), nodes_->nearest(position));
}

void check_stimuli(const Problem& problem) {
  if (problem.stimuli.empty()) return;
  std::vector<Point> probes = problem.nodes;
  Random random(0);
  for (std::size_t i = 0; i < 64 * kPatches; ++i) {
    probes.push_back(problem.domain.draw(i % kPatches, random).position);
  }
  for (const geometry::Stimulus& stimulus : problem.stimuli) {
    if (const auto* const shape = std::get_if<geometry::Shape>(&stimulus.place)) {
      if (std::ranges::none_of(probes, [&](const Point& at) { return contains(*shape, at); })) {
        throw InputError(stimulus.where, "this stimulus misses the tissue", "give its place in mm");
      }
      continue;
    }
    for (const int node : std::get<geometry::NodeList>(stimulus.place)) {
      if (node >= 0 && node < std::ssize(problem.nodes)) continue;
      throw InputError(stimulus.where,
                       fmt::format("node {} is not in 0 to {}", node, problem.nodes.size() - 1));
    }
  }
}

}  // namespace auricle::pinn
