#pragma once

#include <array>
#include <span>
#include <vector>

namespace auricle::pinn {

/// Floats in the widest SIMD register, and in a cache line.
constexpr int kLine = 16;

constexpr int round_up_to_line(int count) { return (count + kLine - 1) / kLine * kLine; }

/// Row-major floats. Rows are aligned and padded with zeros to whole lines, so that kernels have no
/// ragged ends.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int cols)
      : rows_(rows), cols_(cols), lines_(static_cast<std::size_t>(rows) * stride() / kLine) {}

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int cols() const { return cols_; }
  [[nodiscard]] int stride() const { return round_up_to_line(cols_); }

  /// All the floats, padding included.
  std::span<float> flat() { return {reinterpret_cast<float*>(lines_.data()), size()}; }
  [[nodiscard]] std::span<const float> flat() const {
    return {reinterpret_cast<const float*>(lines_.data()), size()};
  }

  float* operator[](std::ptrdiff_t row) { return flat().data() + row * stride(); }
  const float* operator[](std::ptrdiff_t row) const { return flat().data() + row * stride(); }

 private:
  struct alignas(kLine * sizeof(float)) Line {
    std::array<float, kLine> values;
  };

  [[nodiscard]] std::size_t size() const { return lines_.size() * kLine; }

  int rows_ = 0;
  int cols_ = 0;
  std::vector<Line> lines_;
};

/// The left factor of a product. It is read one number at a time, so transposing it costs nothing.
struct Factor {
  const float* first;
  int rows;
  int cols;
  std::ptrdiff_t row_step;
  std::ptrdiff_t col_step;

  [[nodiscard]] constexpr Factor transposed() const {
    return {first, cols, rows, col_step, row_step};
  }
};

inline Factor top_rows(const Matrix& m, int rows) { return {m[0], rows, m.cols(), m.stride(), 1}; }
inline Factor whole(const Matrix& m) { return top_rows(m, m.rows()); }

enum class Into { kReplace, kAdd };

/// The first `a.rows` rows of `c` get, or gain, `a` times the first `a.cols` rows of `b`.
/// Eigen cannot do this job: it has no run-time choice of instruction set.
void multiply(const Factor& a, const Matrix& b, Matrix& c, Into into = Into::kReplace);

/// Fills `to` with the transpose of as much of `from` as it has room for.
inline void transpose(const Matrix& from, Matrix& to) {
  for (int i = 0; i < to.rows(); ++i) {
    for (int j = 0; j < to.cols(); ++j) to[i][j] = from[j][i];
  }
}

}  // namespace auricle::pinn
