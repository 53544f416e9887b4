#pragma once

#include <variant>

#include "io/output_file.hpp"
#include "io/recording/boxes.hpp"
#include "io/recording/number_type.hpp"

namespace auricle::io {

/// A view of an array or a text to write. The first axis is the fastest.
struct OutputArray {
  std::string name;
  /// Pieces are of floats.
  std::variant<std::span<const double>, std::span<const float>, std::string_view, BytePieces>
      values;
  Shape shape;  ///< If empty, an array is a vector.

  [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string_view>(values); }
  // Of an array:
  [[nodiscard]] NumberType type() const;
  [[nodiscard]] Shape lengths() const;
  [[nodiscard]] std::size_t bytes() const { return value_count(lengths()) * type().size; }
  [[nodiscard]] BytePieces pieces() const;
};

/// The most that MATLAB reads as one array from a version 5 file.
inline constexpr std::size_t kMostMatBytes = (1U << 31) - 1024;

// Equal arrays give equal files.

/// Writes a version 5 file, which MATLAB, Octave and SciPy all read.
void write_mat(const Path& path, std::span<const OutputArray> arrays);
void write_npz(const Path& path, std::span<const OutputArray> arrays);

/// What comes before the values of `first` in a version 5 file that begins with it.
[[nodiscard]] std::string mat_opening(const OutputArray& first);
/// Adds to a version 5 file, whose last array may still lack its padding.
void append_mat(const Path& path, std::span<const OutputArray> arrays);

}  // namespace auricle::io
