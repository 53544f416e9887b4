#include "simulation/stepper.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "simulation/over_nodes.hpp"

namespace auricle::simulation {

Stepper::Stepper(const cells::CellModel& model, const Laplacian& laplacian, std::size_t nodes)
    : model_(model), laplacian_(laplacian), nodes_(nodes), stride_(padded_size(nodes)) {
  allocate_array();
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    std::ranges::fill(values(i), model.variables[i].rest);
  }
}

void Stepper::allocate_array() {
  const std::size_t size = model_.variables.size() * stride_;
  arrays_.push_back(hwy::AllocateAligned<float>(size));
  if (!arrays_.back()) throw std::bad_alloc();
  std::fill_n(arrays_.back().get(), size, 0.0F);
}

std::optional<std::size_t> Stepper::step(const Forcing& forcing) {
  while (arrays_.size() < std::min<std::size_t>(weights_.size(), 3)) allocate_array();
  Stage stage{.model = model_,
              .laplacian = laplacian_,
              .stride = stride_,
              .current = forcing.current.empty() ? nullptr : forcing.current.data(),
              .start = array(0)};
  for (std::size_t j = 0; j < weights_.size(); ++j) {
    stage.weights = weights_[j];
    stage.next = array(j + 1 == weights_.size() ? 0 : 1 + j % 2);
    if (!run(stage)) return first_bad_node(stage.next);
    for (const auto& [nodes, value] : forcing.clamps) {
      for (const int node : nodes) stage.next[node] = value;
    }
    stage.older = stage.previous;
    stage.previous = stage.next;
  }
  return std::nullopt;
}

bool Stepper::run(const Stage& stage) const {
  std::atomic<bool> finite = true;
  over_nodes(nodes_, [&](std::size_t begin, std::size_t end) {
    if (!take_stage(stage, begin, end)) finite = false;
  });
  return finite;
}

std::size_t Stepper::first_bad_node(const float* variables) const {
  for (std::size_t node = 0; node < nodes_; ++node) {
    float sum = 0;
    for (std::size_t i = 0; i < model_.variables.size(); ++i) sum += variables[i * stride_ + node];
    if (!std::isfinite(sum)) return node;
  }
  return nodes_ - 1;  // Only the padding, which behaves as a lone cell at rest.
}

}  // namespace auricle::simulation
