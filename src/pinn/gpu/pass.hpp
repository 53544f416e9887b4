#pragma once

#include "pinn/gpu/tile_layers.hpp"

// The fused kernel, and the one that sums its blocks' results.
namespace auricle::pinn::gpu {

/// Calls `task` with the tile's `TileLayers`.
template <class Task>
AURICLE_KERNEL void with_layers(const TileAt& tile, const Task& task) {
  switch (tile.channels()) {
    case 1:
      return task(TileLayers<1>(tile));
    case 2:
      return task(TileLayers<2>(tile));
    case equation_channels(1):
      return task(TileLayers<equation_channels(1)>(tile));
    case equation_channels(2):
      return task(TileLayers<equation_channels(2)>(tile));
    default:
      return task(TileLayers<equation_channels(3)>(tile));
  }
}

/// Sums over a tile's points: for each estimate its slope, and then for each term its loss.
AURICLE_KERNEL void tally(const TileAt& tile, int index, float* gradient, bool adds) {
  const Unknowns& unknowns = tile.job.unknowns;
  const int term = index - unknowns.estimates().cols;
  float& total = gradient[term < 0 ? unknowns.estimates().at + index : unknowns.size + term];
  float sum = adds ? total : 0;
  for (int p = 0; p < points_in_tile(tile.channels()); ++p) {
    if (term < 0 && tile.term == kEquations) sum += tile.estimate_slope(p, index);
    if (term == tile.term) sum += tile.note(p).mean_weight * tile.note(p).finding.loss;
  }
  total = sum;
}

/// There must be no more blocks than tiles.
template <class Block>
AURICLE_KERNEL void run(const Block& block, const Pass& job, float* scratch) {
  float* const gradient =
      job.block_gradients + static_cast<std::size_t>(block.index) * job.unknowns.gradient_size();
  for (int index = block.index;; index += block.count) {
    // The equations' tiles take longest, and go first.
    int term = kEquations;
    int within = index;
    for (; term >= 0 && within >= job.tiles(term); --term) within -= job.tiles(term);
    if (term < 0) return;
    const int points = points_in_tile(job.channels[term]);
    const TileAt tile{job, scratch, static_cast<Term>(term), within * points};
    const bool adds = index > block.index;

    block.for_threads(points, [&](int point) { draw_point(tile, point); });
    with_layers(tile, [&](const auto& layers) { layers.forward(block); });
    block.for_threads(points, [&](int point) { score_point(tile, point); });
    block.for_threads(job.unknowns.estimates().cols + kTermCount,
                      [&](int i) { tally(tile, i, gradient, adds); });
    with_layers(tile, [&](const auto& layers) { layers.backward(block, gradient, adds); });
  }
}

/// A stratum's points follow each other, and the first one's thread blends them all.
AURICLE_KERNEL void learn(const Gather& job, int index) {
  int term = 0;
  while (index >= job.points[term]) index -= job.points[term++];
  const Finding* const findings = job.findings[term];
  const std::uint32_t stratum = findings[index].stratum;
  if (index > 0 && findings[index - 1].stratum == stratum) return;
  for (; index < job.points[term] && findings[index].stratum == stratum; ++index) {
    Strata::blend(findings[index].loss, job.stratum_losses[term][stratum]);
  }
}

template <class Block>
AURICLE_KERNEL void run(const Block& block, const Gather& job) {
  const int first = block.index * Gather::kPerBlock;
  block.for_threads(std::min(job.tasks() - first, +Gather::kPerBlock), [&](int i) {
    const int index = first + i;
    if (index >= job.size + kTermCount) return learn(job, index - job.size - kTermCount);
    const std::size_t stride = job.size + kLine;
    float sum = index < job.size ? 0 : job.gradient[index];
    for (int b = 0; b < job.blocks; ++b) sum += job.block_gradients[b * stride + index];
    job.gradient[index] = sum;
  });
}

}  // namespace auricle::pinn::gpu
