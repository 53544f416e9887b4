#include "pinn/kernel/crew.hpp"

#include <algorithm>
#include <utility>

#include "core/subnormals.hpp"
#include "core/threads.hpp"

namespace auricle::pinn {

Crew::Crew(const Network& network)
    : members_(thread_count(), {Tile(network), Workspace(network)}) {}

void Crew::for_each_tile(std::size_t tiles,
                         const std::function<void(std::size_t, Tile&, Workspace&)>& task) {
  parallel_for(members_.size(), [&](std::size_t m) {
    const WithoutSubnormals guard;
    for (std::size_t index = m; index < tiles; index += members_.size()) {
      task(index, members_[m].tile, members_[m].work);
    }
  });
}

void Crew::collect(std::size_t layer, Matrix& sum) {
  const std::span<float> total = sum.flat();
  std::ranges::fill(total, 0.0F);
  for (Member& member : members_) {
    const std::span<float> part = member.work.gradient[layer].flat();
    for (std::size_t i = 0; i < total.size(); ++i) total[i] += std::exchange(part[i], 0.0F);
  }
}

std::vector<double> Crew::collect_parameter_gradient(std::size_t count) {
  std::vector<double> total(count);
  for (Member& member : members_) {
    const auto part = std::exchange(member.work.parameter_gradient, {});
    for (std::size_t i = 0; i < part.size(); ++i) total[i] += part[i];
  }
  return total;
}

}  // namespace auricle::pinn
