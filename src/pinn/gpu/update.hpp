#pragma once

#include "pinn/gpu/jobs.hpp"

// `Optimiser::step` on the tensor cores, less the refresh of the bases, which is the host's.
namespace auricle::pinn::gpu {

/// Stores `a` times `b` through `store(index, sum)`, with the index of a row-major matrix. All
/// sizes are whole lines.
template <class Block, class Store>
AURICLE_KERNEL void multiply(const Block& block, const Factor& a, const Factor& b,
                             const Store& store) {
  const auto at = [](const Factor& m, int row, int col) {
    return to_tf32(m.first[row * m.row_step + col * m.col_step]);
  };
  const int across = b.cols / kLine;
  block.for_warps(a.rows / kLine * across, [&](auto warp, int part) {
    const int top = part / across * kLine;
    const int left = part % across * kLine;
    warp.template multiply<1, 2>(
        a.cols / kStepTerms, [](Lane, int, int) { return Sum{}; },
        [&](Lane lane, int /*m*/, int step) {
          const int row = top + lane.group;
          const int term = step * kStepTerms + lane.member;
          return Left{at(a, row, term), at(a, row + 8, term), at(a, row, term + 4),
                      at(a, row + 8, term + 4)};
        },
        [&](Lane lane, int n, int step) {
          const int col = left + n * kTileCols + lane.group;
          const int term = step * kStepTerms + lane.member;
          return Right{at(b, term, col), at(b, term + 4, col)};
        },
        [&](Lane lane, const Sums<1, 2>& sums) {
          AURICLE_UNROLL
          for (int i = 0; i < 8; ++i) {
            const int row = top + i / 2 % 2 * 8 + lane.group;
            store(row * b.cols + left + i / 4 * kTileCols + 2 * lane.member + i % 2,
                  sums[0][i / 4][i % 4]);
          }
        });
  });
}

template <class Block>
AURICLE_KERNEL void move_layer(const Block& block, const Update& job, const Layer& layer,
                               const Adam& adam, bool rotates) {
  const int rows = layer.height();
  const int cols = layer.stride();
  float* const values = job.unknowns.values + layer.at;
  float* const slopes = job.gradient + layer.at;
  float* const products = job.product + layer.at;
  const auto move = [&](int i, float slope) {
    return adam.move(slope, job.mean[layer.at + i], job.variance[layer.at + i]);
  };
  if (!rotates)
    return block.for_threads(rows * cols, [&](int i) { values[i] -= move(i, slopes[i]); });

  const Factor gradient{slopes, rows, cols, cols, 1};
  const Factor product{products, rows, cols, cols, 1};
  const Factor row_basis{job.bases + layer.squares_at, rows, rows, rows, 1};
  const Factor col_basis{row_basis.first + rows * rows, cols, cols, cols, 1};
  const auto into_product = [&](int i, float sum) { products[i] = sum; };
  multiply(block, row_basis.transposed(), gradient, into_product);
  multiply(block, product, col_basis, [&](int i, float sum) { slopes[i] = move(i, sum); });
  multiply(block, row_basis, gradient, into_product);
  multiply(block, product, col_basis.transposed(), [&](int i, float sum) { values[i] -= sum; });
}

template <class Block>
AURICLE_KERNEL void track_covariances(const Block& block, const Update& job, const Layer& layer) {
  const Factor gradient{job.gradient + layer.at, layer.height(), layer.stride(), layer.stride(), 1};
  float* covariance = job.covariances + layer.squares_at;
  const auto blend = [&](int i, float sum) {
    covariance[i] = job.layer_step.keep_variance * covariance[i] + sum;
  };
  multiply(block, gradient, gradient.transposed(), blend);
  covariance += gradient.rows * gradient.rows;
  multiply(block, gradient.transposed(), gradient, blend);
}

template <class Block>
AURICLE_KERNEL void run(const Block& block, const Update& job) {
  const Unknowns& unknowns = job.unknowns;
  const Layer& layer = unknowns.layers[block.index];
  const bool is_estimates = block.index == unknowns.layer_count;
  const Adam& adam = is_estimates ? job.estimate_step : job.layer_step;
  if (job.tracks_covariances && !is_estimates) track_covariances(block, job, layer);
  if (adam.rate > 0) move_layer(block, job, layer, adam, job.bases != nullptr && !is_estimates);

  block.for_threads((is_estimates ? 1 : layer.rows - 1) * layer.cols, [&](int i) {
    const int row = i / layer.cols;
    const int col = i % layer.cols;
    const int at = layer.at + row * layer.stride() + col;
    if (is_estimates) {
      const int p = job.laws.estimated[col];
      job.laws.parameters[p] = job.laws.first_guesses[p] * std::exp(unknowns.values[at]);
    } else {
      unknowns.rounded[at] = to_tf32(unknowns.values[at]);
      unknowns.transposed[layer.at + col * layer.height() + row] = unknowns.rounded[at];
    }
  });
}

}  // namespace auricle::pinn::gpu
