#pragma once

#include "pinn/gpu/tile_points.hpp"

// A tile's way through the layers and back. Each layer's result stays in the scratch memory, until
// the loss's gradient for that layer's sums takes its place.
namespace auricle::pinn::gpu {

/// A matrix of a tile's rows in the scratch memory.
struct Rows {
  float* first;
  int cols;

  [[nodiscard]] AURICLE_KERNEL float* operator[](int row) const {
    return first + row * tile_stride(cols);
  }
  /// Zeros fill the columns up to here.
  [[nodiscard]] AURICLE_KERNEL int padded_cols() const {
    return parts_of(cols, kTileCols) * kTileCols;
  }
};

template <int kChannels>
class TileLayers {
 public:
  AURICLE_KERNEL explicit TileLayers(const TileAt& tile) : tile_(tile), net_(tile.job.unknowns) {}

  template <class Block>
  AURICLE_KERNEL void forward(const Block& block) const {
    const Rows features = inputs_of(0);
    block.for_threads(kPoints * features.padded_cols(), [&](int i) {
      encode(i / features.padded_cols(), i % features.padded_cols());
    });
    for (int l = 0; l < net_.layer_count; ++l) {
      block.for_warps(parts_of(net_.layers[l].cols, kSlab),
                      [&](auto warp, int slab) { activate(warp, l, slab * kSlab); });
    }
  }

  /// Adds to the block's `gradient`, or replaces it if this is the block's first tile.
  template <class Block>
  AURICLE_KERNEL void backward(const Block& block, float* gradient, bool adds) const {
    for (int l = net_.layer_count - 1;; --l) {
      const Layer& layer = net_.layers[l];
      const int across = parts_of(layer.cols, kSquare);
      block.for_warps(parts_of(layer.rows - 1, kSquare) * across, [&](auto warp, int i) {
        sum_gradient(warp, l, i / across * kSquare, i % across * kSquare, gradient + layer.at,
                     adds);
      });
      if (l == 0) break;
      block.for_warps(parts_of(layer.rows - 1, kSlab),
                      [&](auto warp, int slab) { deactivate(warp, l, slab * kSlab); });
    }
  }

 private:
  static constexpr int kGroups = groups_in_tile(kChannels);
  static constexpr int kPoints = points_in_tile(kChannels);
  static constexpr int kHigh = kGroups * kChannels;  ///< Tensor tiles down the rows.
  static constexpr int kSlab = kLine;                ///< The columns that a warp takes at once,
  static constexpr int kWide = kSlab / kTileCols;    ///< in tensor tiles.
  static constexpr int kSquare = kLanes;             ///< The side of its part of a gradient.
  using PointJet = Jet<float, kChannels>;
  using Jets = std::array<PointJet, 2>;  ///< Of one point and two neighbouring neurons.

  [[nodiscard]] AURICLE_KERNEL Rows inputs_of(int l) const {
    return {tile_.scratch + net_.layers[l].inputs_at, net_.layers[l].rows - 1};
  }
  [[nodiscard]] AURICLE_KERNEL Rows results_of(int l) const {
    return {tile_.scratch + net_.layers[l + 1].inputs_at, net_.layers[l].cols};
  }

  AURICLE_KERNEL void encode(int point, int feature) const {
    const Ends& ends = tile_.job.ends;
    const int input = feature - ends.wave_features;
    PointJet jet{};
    for (int i = 0; i < ends.inputs; ++i) {
      const float factor =
          input < 0 ? ends.frequencies[i * round_up_to_line(ends.waves) + feature % ends.waves]
                    : static_cast<float>(i == input);
      AURICLE_UNROLL
      for (int c = 0; c < kChannels; ++c) jet[c] += factor * tile_.scaled_inputs(point, c)[i];
    }
    if (input < 0) {
      const float sin = std::sin(jet[kValueChannel]);
      const float cos = std::cos(jet[kValueChannel]);
      jet = feature < ends.waves ? chain(jet, sin, cos, -sin) : chain(jet, cos, -sin, -cos);
    }
    AURICLE_UNROLL
    for (int c = 0; c < kChannels; ++c)
      inputs_of(0)[row_of(point, c, kChannels)][feature] = to_tf32(jet[c]);
  }

  /// Multiplies `from` by the transpose of a slab of rows of `weights`, adds `biases` if there are
  /// any, and stores what `finish(jets, point, col)` makes of each pair of sums in `to`.
  template <class Warp, class Finish>
  AURICLE_KERNEL static void multiply_slab(Warp warp, const Rows& from, const float* weights,
                                           int stride, const float* biases, int slab,
                                           const Rows& to, const Finish& finish) {
    // The order of terms is free. Giving lane t terms 2t and 2t + 1 lets it load them as a pair.
    warp.template multiply<kHigh, kWide>(
        from.padded_cols() / kStepTerms,
        [&](Lane lane, int m, int n) {
          if (biases == nullptr || m % kChannels != kValueChannel) return Sum{};
          const Pair bias = pair_at(biases + slab + n * kTileCols + 2 * lane.member);
          return Sum{bias.first, bias.second, bias.first, bias.second};
        },
        [&](Lane lane, int m, int step) {
          const int term = step * kStepTerms + 2 * lane.member;
          const Pair upper = pair_at(from[m * kTileRows + lane.group] + term);
          const Pair lower = pair_at(from[m * kTileRows + lane.group + 8] + term);
          return Left{upper.first, lower.first, upper.second, lower.second};
        },
        [&](Lane lane, int n, int step) {
          const Pair pair = pair_at(weights + (slab + n * kTileCols + lane.group) * stride +
                                    step * kStepTerms + 2 * lane.member);
          return Right{pair.first, pair.second};
        },
        [&](Lane lane, const Sums<kHigh, kWide>& sums) {
          AURICLE_UNROLL
          for (int i = 0; i < kWide * kGroups * 2; ++i) {
            const int n = i / 2 / kGroups;
            const int group = i / 2 % kGroups;
            const int half = i % 2;
            const int point = group * kTileRows + half * 8 + lane.group;
            const int col = slab + n * kTileCols + 2 * lane.member;
            if (col >= to.padded_cols()) continue;
            Jets jets;
            AURICLE_UNROLL
            for (int c = 0; c < kChannels; ++c) {
              jets[0][c] = sums[group * kChannels + c][n][2 * half];
              jets[1][c] = sums[group * kChannels + c][n][2 * half + 1];
            }
            finish(jets, point, col);
            AURICLE_UNROLL
            for (int c = 0; c < kChannels; ++c) {
              pair_at(to[row_of(point, c, kChannels)] + col) = {jets[0][c], jets[1][c]};
            }
          }
        });
  }

  [[nodiscard]] AURICLE_KERNEL static PointJet rounded(PointJet jet) {
    AURICLE_UNROLL
    for (int c = 0; c < kChannels; ++c) jet[c] = to_tf32(jet[c]);
    return jet;
  }

  template <class Warp>
  AURICLE_KERNEL void activate(Warp warp, int l, int slab) const {
    const Layer& layer = net_.layers[l];
    const float* const biases = net_.values + layer.at + (layer.rows - 1) * layer.stride();
    multiply_slab(warp, inputs_of(l), net_.transposed + layer.at, layer.height(), biases, slab,
                  results_of(l), [&](Jets& jets, int /*point*/, int /*col*/) {
                    if (l + 1 == net_.layer_count) return;
                    jets = {rounded(tanh_forward(jets[0])), rounded(tanh_forward(jets[1]))};
                  });
  }

  /// Takes the gradient back through layer `l`, and through the tanh before it.
  template <class Warp>
  AURICLE_KERNEL void deactivate(Warp warp, int l, int slab) const {
    const Layer& layer = net_.layers[l];
    const Rows inputs = inputs_of(l);
    multiply_slab(warp, results_of(l), net_.rounded + layer.at, layer.stride(), nullptr, slab,
                  inputs, [&](Jets& jets, int point, int col) {
                    Jets y;
                    AURICLE_UNROLL
                    for (int c = 0; c < kChannels; ++c) {
                      const Pair pair = pair_at(inputs[row_of(point, c, kChannels)] + col);
                      y[0][c] = pair.first;
                      y[1][c] = pair.second;
                    }
                    jets = {rounded(tanh_backward(y[0], jets[0])),
                            rounded(tanh_backward(y[1], jets[1]))};
                  });
  }

  /// One square of a layer's gradient. Past the layer's edges it reads whatever lies there, up to
  /// `kSquare` floats, and drops the sums.
  template <class Warp>
  AURICLE_KERNEL void sum_gradient(Warp warp, int l, int top, int left, float* gradient,
                                   bool adds) const {
    constexpr int kM = kSquare / kTileRows;
    constexpr int kN = kSquare / kTileCols;
    const Rows x = inputs_of(l);
    const Rows d = results_of(l);
    const int stride = net_.layers[l].stride();
    const auto entry = [&](Lane lane, int m, int n, int half) -> float* {
      const int row = top + m * kTileRows + half * 8 + lane.group;
      const int col = left + n * kTileCols + 2 * lane.member;
      return row < x.cols && col < d.cols ? gradient + row * stride + col : nullptr;
    };
    warp.template multiply<kM, kN>(
        kHigh * kTileRows / kStepTerms,
        [&](Lane lane, int m, int n) {
          const auto so_far = [&](const float* at) {
            return adds && at != nullptr ? pair_at(at) : Pair{};
          };
          const Pair upper = so_far(entry(lane, m, n, 0));
          const Pair lower = so_far(entry(lane, m, n, 1));
          return Sum{upper.first, upper.second, lower.first, lower.second};
        },
        [&](Lane lane, int m, int step) {
          const int row = step * kStepTerms + lane.member;
          const int col = top + m * kTileRows + lane.group;
          return Left{x[row][col], x[row][col + 8], x[row + 4][col], x[row + 4][col + 8]};
        },
        [&](Lane lane, int n, int step) {
          const int row = step * kStepTerms + lane.member;
          const int col = left + n * kTileCols + lane.group;
          return Right{d[row][col], d[row + 4][col]};
        },
        [&](Lane lane, const Sums<kM, kN>& sums) {
          AURICLE_UNROLL
          for (int i = 0; i < kM * kN * 2; ++i) {
            const Sum& sum = sums[i / 2 / kN][i / 2 % kN];
            float* const at = entry(lane, i / 2 / kN, i / 2 % kN, i % 2);
            if (at != nullptr) pair_at(at) = {sum[2 * (i % 2)], sum[2 * (i % 2) + 1]};
          }
          const int col = left + 4 * lane.group + lane.member;
          if (top > 0 || col >= d.cols) return;
          float bias = adds ? gradient[x.cols * stride + col] : 0;
          for (int p = 0; p < kPoints; ++p) bias += d[row_of(p, kValueChannel, kChannels)][col];
          gradient[x.cols * stride + col] = bias;
        });
  }

  const TileAt& tile_;
  const Unknowns& net_;
};

}  // namespace auricle::pinn::gpu
