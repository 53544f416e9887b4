#include "pinn/gpu/layout.hpp"

#include <algorithm>
#include <utility>

namespace auricle::pinn::gpu {

Layout::Layout(const Network& network, int estimates, int channels) {
  const int rows = kTileRows * std::max(channels, groups_in_tile(1));
  const auto take = [&](int floats) { return std::exchange(scratch.size, scratch.size + floats); };
  const auto add_layer = [&](int index, int height, int cols, int inputs) {
    Layer& layer = unknowns.layers.at(index);
    layer = {height, cols, unknowns.size, squares_size, take(rows * tile_stride(inputs))};
    unknowns.size += layer.height() * layer.stride();
    squares_size += layer.height() * layer.height() + layer.stride() * layer.stride();
  };
  for (const Matrix& layer : network.layers) {
    add_layer(unknowns.layer_count++, layer.rows(), layer.cols(), layer.rows() - 1);
  }
  add_layer(unknowns.layer_count, 1, estimates, kMaxVariables);
  scratch.outputs = unknowns.estimates().inputs_at;
  // These also serve as the margin that a gradient's last square may read.
  scratch.scaled_inputs = take(rows * static_cast<int>(network.encoder.inputs.size()));
  scratch.estimate_slopes = take(kTileRows * estimates);
  scratch.notes = take(points_in_tile(1) * sizeof(Note) / sizeof(float));
  threads = std::clamp(kLanes * parts_of(network.layers.front().cols(), kLine), points_in_tile(1),
                       kMostPassThreads);
}

}  // namespace auricle::pinn::gpu
