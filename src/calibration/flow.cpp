#include "calibration/flow.hpp"

#include <atomic>

#include "simulation/over_nodes.hpp"

namespace auricle::calibration {
namespace {

using simulation::over_nodes;

/// A clamped potential has its clamp's value, and so no derivative: give that a `factor` of 0.
void hold(const Steps& steps, float* potential, float factor) {
  for (const auto& [nodes, value] : steps.forcing->clamps) {
    for (const int node : nodes) potential[node] = factor * value;
  }
}

}  // namespace

Flow::Flow(const Dynamics& dynamics, const State& like)
    : dynamics_(dynamics), zeros_(like.zeros()) {}

void Flow::grow(std::vector<State>& states, std::size_t count) const {
  if (states.size() < count) states.resize(count, zeros_);
}

void Flow::prepare(const Steps& steps) {
  const int stages = simulation::stages_needed(steps.length * (dynamics_.decay + steps.stiffness));
  weights_ = simulation::stage_weights(stages, steps.length);
}

/// Stages take turns in `stages`, so two are enough unless they are wanted again.
simulation::Stage Flow::stage(const Steps& steps, std::size_t index, const State& start,
                              std::span<State> stages) const {
  const auto before = [&](std::size_t by) {
    return index < by ? nullptr : stages[(index - by) % stages.size()].data();
  };
  const std::vector<float>& current = steps.forcing->current;
  return {.model = dynamics_.model,
          .laplacian = dynamics_.laplacian,
          .weights = weights_[index],
          .stride = start.stride(),
          .current = current.empty() ? nullptr : current.data(),
          .start = start.data(),
          .previous = before(1),
          .older = before(2),
          .next = before(0)};
}

TangentStage Flow::tangent_stage(std::size_t index, std::size_t which, Tangent& tangent) {
  float* const start = tangent.state.data();
  const auto before = [&](std::size_t by) {
    return index < by ? start : scratch_[2 * which + (index - by) % 2].data();
  };
  return {tangent.change, start, before(1), before(2),
          index + 1 == weights_.size() ? start : before(0)};
}

bool Flow::step(const Steps& steps, State& state, std::span<State> stages,
                std::span<Tangent> tangents) {
  std::atomic<bool> finite = true;
  for (std::size_t j = 0; j < weights_.size(); ++j) {
    simulation::Stage now = stage(steps, j, state, stages);
    if (j + 1 == weights_.size()) now.next = state.data();
    over_nodes(state.nodes(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t t = 0; t < tangents.size(); ++t) {
        push_forward(now, tangent_stage(j, t, tangents[t]), begin, end);
      }
      if (!take_stage(now, begin, end)) finite = false;
    });
    hold(steps, now.next, 1);
    for (std::size_t t = 0; t < tangents.size(); ++t) {
      hold(steps, tangent_stage(j, t, tangents[t]).next, 0);
    }
  }
  return finite;
}

bool Flow::advance(const Steps& steps, State& state, std::span<Tangent> tangents) {
  prepare(steps);
  grow(tape_, 2);
  grow(scratch_, 2 * tangents.size());
  hold(steps, state.data(), 1);
  for (Tangent& tangent : tangents) hold(steps, tangent.state.data(), 0);
  for (int i = 0; i < steps.count; ++i) {
    if (!step(steps, state, std::span(tape_).first(2), tangents)) return false;
  }
  return true;
}

void Flow::step_back(const Steps& steps, const State& start, std::span<State> stages,
                     State& adjoint, float* map_terms) {
  State& sum = scratch_[2];
  AdjointStage back{.own = adjoint.data(),
                    .later = adjoint.data(),
                    .later_weight = 0,
                    .sum = adjoint.data(),
                    .new_sum = sum.data(),
                    .map_terms = map_terms};
  for (std::size_t j = weights_.size(); j-- > 0;) {
    const simulation::Stage now = stage(steps, j, start, stages);
    back.earlier = j == 0 ? nullptr : scratch_[j % 2].data();
    over_nodes(start.nodes(),
               [&](std::size_t begin, std::size_t end) { pull_back(now, back, begin, end); });
    hold(steps, j == 0 ? sum.data() : back.earlier, 0);
    back = {back.earlier, back.own, now.weights.older, nullptr, sum.data(), sum.data(), map_terms};
  }
  std::swap(adjoint, sum);
}

void Flow::retreat(const Steps& steps, const State& start, State& adjoint, Vector& map) {
  prepare(steps);
  const std::size_t each = weights_.size();
  grow(tape_, (steps.count + 1) * each);
  grow(scratch_, 3);
  const auto stages = [&](int i) { return std::span(tape_).subspan(i * each + 1, each - 1); };
  tape_[0] = start;
  hold(steps, tape_[0].data(), 1);
  for (int i = 0; i < steps.count; ++i) {
    tape_[(i + 1) * each] = tape_[i * each];
    step(steps, tape_[(i + 1) * each], stages(i), {});
  }
  hold(steps, adjoint.data(), 0);
  State terms = map.size() > 0 ? State(3, start.nodes()) : State();
  for (int i = steps.count; i-- > 0;) {
    step_back(steps, tape_[i * each], stages(i), adjoint, map.size() > 0 ? terms.data() : nullptr);
  }
  if (map.size() == 0) return;
  // grad a . D grad u is half of what div(D grad) of their product has beyond the cross terms.
  diffuse(dynamics_.laplacian, terms[1].data(), 0, start.nodes(), terms[2].data());
  map += 0.5F * (terms[0] - terms[2]);
}

}  // namespace auricle::calibration
