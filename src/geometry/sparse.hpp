#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace auricle::geometry {

/// Compressed rows with rising columns, laid out so that Eigen can map them.
struct SparseMatrix {
  std::vector<int> starts{0};  ///< Row i is the entries from `starts[i]` up to `starts[i + 1]`.
  std::vector<int> columns;
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
};

/// One row while it is being summed.
struct SparseRow {
  std::vector<std::pair<int, double>> entries;

  void add(int column, double value);
  /// Moves the entries to a new last row of `matrix`.
  void move_to(SparseMatrix& matrix);
};

/// Builds the rows in parallel.
[[nodiscard]] SparseMatrix build_rows(std::size_t rows,
                                      const std::function<void(std::size_t, SparseRow&)>& fill);

/// Sets `product` to the matrix times `values`. An empty row gives `if_empty`.
void multiply(const SparseMatrix& matrix, std::span<const float> values, std::span<float> product,
              float if_empty = 0);

/// The product with `values`, where rows hold weights of interpolation. An empty row gives NaN.
[[nodiscard]] std::vector<float> interpolate(const SparseMatrix& weights,
                                             std::span<const float> values);

}  // namespace auricle::geometry
