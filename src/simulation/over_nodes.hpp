#pragma once

#include "core/blocks.hpp"
#include "core/subnormals.hpp"
#include "simulation/laplacian.hpp"

namespace auricle::simulation {

/// Calls a kernel's `task(begin, end)` in parallel, on blocks that start at whole groups.
template <class Task>
void over_nodes(std::size_t nodes, const Task& task) {
  // One block a thread keeps its nodes in its cache, but a small block is not worth a thread.
  constexpr std::size_t kFewest = 1 << 12;
  constexpr std::size_t kMost = 1 << 18;
  const auto guarded = [&](std::size_t begin, std::size_t end) {
    const WithoutSubnormals guard;
    task(begin, end);
  };
  if (nodes <= kFewest) return guarded(0, nodes);
  const std::size_t block = std::clamp(whole_groups(nodes / thread_count() + 1), kFewest, kMost);
  if (nodes <= block) return guarded(0, nodes);
  parallel_blocks(nodes, block, guarded);
}

}  // namespace auricle::simulation
