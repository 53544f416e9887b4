#pragma once

#include "pinn/gpu/warp.hpp"
#include "pinn/kernel/losses.hpp"
#include "pinn/kernel/network.hpp"
#include "pinn/training/adam.hpp"
#include "pinn/training/picker.hpp"
#include "pinn/training/pulses.hpp"
#include "pinn/training/strata.hpp"

// What the three kernels of a step are told. All pointers are the GPU's.
namespace auricle::pinn::gpu {

constexpr int kMaxLayers = 33;
constexpr int kMostPassThreads = 256;
constexpr int kUpdateThreads = 640;

/// A tile has 16 rows for each channel, so that a lane holds all channels of the same points. With
/// few channels it has several such groups of points.
constexpr int groups_in_tile(int channels) { return channels <= 2 ? 4 / channels : 1; }
constexpr int points_in_tile(int channels) { return kTileRows * groups_in_tile(channels); }

constexpr int row_of(int point, int channel, int channels) {
  return (point / kTileRows * channels + channel) * kTileRows + point % kTileRows;
}

/// The stride of a tile's rows: an odd multiple of 8, so that a warp's loads share no bank.
constexpr int tile_stride(int cols) { return (parts_of(cols, kTileCols) | 1) * kTileCols; }

/// One matrix of unknowns. In memory its rows and columns are padded with zeros to whole lines.
struct Layer {
  int rows;  ///< A layer's inputs, and one more for its biases.
  int cols;
  int at;          ///< Where it starts in each array that is laid out like the unknowns,
  int squares_at;  ///< and where its two covariances, or bases, start in theirs.
  int inputs_at;   ///< Where a tile's inputs to it start in the scratch memory.

  [[nodiscard]] constexpr int height() const { return round_up_to_line(rows); }
  [[nodiscard]] constexpr int stride() const { return round_up_to_line(cols); }
};

/// The network's layers, then one row of the estimates' logarithms. A gradient has this layout too,
/// and after it one number for each term's loss.
struct Unknowns {
  std::array<Layer, kMaxLayers + 1> layers;
  int layer_count;  ///< Less the estimates.
  int size;
  float* values;
  float* rounded;     ///< The weights for the tensor cores, with zeros for the biases,
  float* transposed;  ///< and the transposes of those.

  [[nodiscard]] constexpr const Layer& estimates() const { return layers[layer_count]; }
  [[nodiscard]] constexpr int gradient_size() const { return size + kLine; }
};

/// See `Physics`.
struct Laws {
  std::size_t model;  ///< Its place in `cells::Equations`.
  const float* first_guesses;
  float* parameters;
  const int* estimated;
  PerVariable residual_scales;
  float sharpness;
};

/// See `Network`.
struct Ends {
  int inputs;
  int waves;
  int wave_features;
  const Affine* input_maps;
  const float* frequencies;  ///< With a `Matrix`'s stride.
  std::array<Affine, kMaxVariables> output_maps;
};

/// Places that the host's domain has described to the network, as [place][channel][input]. Threads
/// draw from these, and so need to know no domain.
struct Places {
  static constexpr std::size_t kPerPatch = 256;
  static constexpr std::size_t kOnWalls = 65'536;

  const float*
      inside;  ///< The recording's sites and then the patches', as the equations need them.
  const char* covered;  ///< For each of those and each stimulus, whether it acts there.
  const float* on_walls;
  const float* starts;
  const PerVariable* start_targets;
};

/// A point's loss, for its stratum to learn from.
struct Finding {
  std::uint32_t stratum;
  float loss;
};

/// What a tile keeps for each point.
struct Note {
  float weight;       ///< In the whole loss.
  float mean_weight;  ///< In its term's mean.
  Finding finding;
  PerVariable targets;
  Forcing<float> forcing;
};

/// Where things start in a block's scratch memory, in floats. The layers' inputs come first.
struct Scratch {
  int outputs;
  int scaled_inputs;
  int estimate_slopes;
  int notes;
  int size;
  float* spill;  ///< Null if the scratch memory fits the block's shared memory.
};

/// Draws a batch and takes it through the network and back. Each block sums its tiles' gradients.
struct Pass {
  Unknowns unknowns;
  Laws laws;
  Ends ends;
  Picker picker;
  Pulses pulses;
  Places places;
  PerTerm<std::span<const Strata::Draw>> decks;
  PerTerm<int> points;
  PerTerm<int> channels;
  PerTerm<float> weights;
  Random random{0};
  Scratch scratch;
  PerTerm<Finding*> findings;
  float* block_gradients;

  [[nodiscard]] constexpr int tiles(int term) const {
    return parts_of(points[term], points_in_tile(channels[term]));
  }
};

/// Sums the blocks' gradients in a fixed order, so that results do not depend on timing.
struct Gather {
  static constexpr int kPerBlock = 128;

  const float* block_gradients;
  int blocks;
  int size;             ///< Of the unknowns.
  float* gradient;      ///< Its losses are added to, and the rest replaced.
  PerTerm<int> points;  ///< That their strata are to learn from.
  PerTerm<const Finding*> findings;
  PerTerm<float*> stratum_losses;

  [[nodiscard]] constexpr int tasks() const {
    return size + kTermCount + points[0] + points[1] + points[2] + points[3];
  }
};

/// The optimiser, with one block for each of the unknowns' matrices. It always ends by bringing the
/// rounded weights and the parameters up to date.
struct Update {
  Unknowns unknowns;
  Laws laws;
  float* gradient;
  float* product;
  float* mean;
  float* variance;
  float* covariances;
  const float* bases;  ///< Null for plain Adam.
  bool tracks_covariances = false;
  Adam layer_step{};  ///< With a rate of 0, nothing moves.
  Adam estimate_step{};
};

}  // namespace auricle::pinn::gpu
