#include "geometry/sparse.hpp"

#include <algorithm>
#include <cmath>

#include "core/blocks.hpp"

namespace auricle::geometry {
namespace {

constexpr std::size_t kRowsPerTask = 4096;

}  // namespace

void SparseRow::add(int column, double value) {
  const auto found = std::ranges::find(entries, column, &std::pair<int, double>::first);
  if (found == entries.end()) {
    entries.emplace_back(column, value);
  } else {
    found->second += value;
  }
}

void SparseRow::move_to(SparseMatrix& matrix) {
  std::ranges::sort(entries);
  for (const auto& [column, value] : entries) {
    matrix.columns.push_back(column);
    matrix.values.push_back(value);
  }
  matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
  entries.clear();
}

SparseMatrix build_rows(std::size_t rows,
                        const std::function<void(std::size_t, SparseRow&)>& fill) {
  std::vector<SparseMatrix> parts(rows / kRowsPerTask + 1);
  parallel_blocks(rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    SparseMatrix part;
    SparseRow row;
    for (std::size_t i = begin; i < end; ++i) {
      fill(i, row);
      row.move_to(part);
    }
    parts[begin / kRowsPerTask] = part;  // A copy has no spare capacity.
  });

  std::size_t entries = 0;
  for (const SparseMatrix& part : parts) entries += part.columns.size();
  SparseMatrix whole;
  whole.columns.reserve(entries);
  whole.values.reserve(entries);
  for (SparseMatrix& part : parts) {
    const int before = whole.starts.back();
    for (std::size_t i = 1; i <= part.rows(); ++i) whole.starts.push_back(before + part.starts[i]);
    whole.columns.insert(whole.columns.end(), part.columns.begin(), part.columns.end());
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
    part = {};
  }
  return whole;
}

void multiply(const SparseMatrix& matrix, std::span<const float> values, std::span<float> product,
              float if_empty) {
  parallel_blocks(matrix.rows(), kRowsPerTask / 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      double sum = matrix.starts[i] == matrix.starts[i + 1] ? if_empty : 0;
      for (int k = matrix.starts[i]; k < matrix.starts[i + 1]; ++k) {
        sum += matrix.values[k] * values[matrix.columns[k]];
      }
      product[i] = static_cast<float>(sum);
    }
  });
}

std::vector<float> interpolate(const SparseMatrix& weights, std::span<const float> values) {
  std::vector<float> result(weights.rows());
  multiply(weights, values, result, NAN);
  return result;
}

}  // namespace auricle::geometry
