#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/error.hpp"
#include "io/files.hpp"
#include "io/recording/boxes.hpp"
#include "io/recording/number_type.hpp"

// What a format of named arrays must offer. To add one, write its `open_` function and list it in
// array_file.cpp.
namespace auricle::io {

/// A 256 x 256 x 5,000 camera stack fits six times over.
inline constexpr std::size_t kMostArrayValues = 2'000'000'000;
inline constexpr std::size_t kMostRecordedSites = 20'000'000;
inline constexpr std::size_t kMostRecordedFrames = 20'000'000;
/// With one for each sample.
inline constexpr std::size_t kMostSampleRows = 50'000'000;
inline constexpr std::size_t kMostArrays = 100'000;
/// Longer texts are no units or axes, and are passed over.
inline constexpr std::size_t kMostTextLetters = 100;

using TakeBox = std::function<void(const ArrayBox& box, const char* bytes)>;

struct StoredArray {
  Shape shape;  ///< As the program that wrote it shows it.
  bool last_axis_fastest = false;
  NumberType type;
  double scale = 1;  ///< A value is the stored number times this, plus `offset`.
  double offset = 0;
  /// Hands over the whole array, in boxes of about `values` values if the format has the choice.
  std::function<void(const StoredArray& self, std::size_t values, const TakeBox& take)> read;

  /// The lengths from the fastest axis to the slowest.
  [[nodiscard]] Shape stored_shape() const;
};

/// The distance between pixels along each axis, or between frames.
struct Spacing {
  std::vector<double> steps;
  std::string unit;
};

/// Inside groups and structs, names are paths such as "run1/V".
struct FileContents {
  std::map<std::string, StoredArray> arrays;
  /// "V_unit" and "V_axes" describe the array "V".
  std::map<std::string, std::string> texts;
  /// What else there is, such as "complex", for the message to whoever asks for it.
  std::map<std::string, std::string> unreadable;
  Spacing pixel;
  Spacing frame;
};

// These list what the file has, and read no large array.
[[nodiscard]] FileContents open_mat(const Path& path);
[[nodiscard]] FileContents open_npy(const Path& path);
[[nodiscard]] FileContents open_npz(const Path& path);
[[nodiscard]] FileContents open_hdf5(const Path& path);
[[nodiscard]] FileContents open_tiff(const Path& path);
[[nodiscard]] FileContents open_igb(const Path& path);
[[nodiscard]] FileContents open_columns(const Path& path);

/// Whether one of a table's first rows has the titles of a recording, such as x and t.
[[nodiscard]] bool has_sample_columns(const Path& path);

/// Fills `bytes` with the next `count` bytes of something, or throws.
using ByteSource = std::function<void(char* bytes, std::size_t count)>;

[[nodiscard]] ByteSource bytes_of_file(const Path& path, std::size_t offset);

/// A `StoredArray::read` for values that follow one another in what `open` gives.
[[nodiscard]] decltype(StoredArray::read) in_sequence(std::function<ByteSource()> open);

/// The `StoredArray` of a vector that is already in memory, in pieces.
[[nodiscard]] StoredArray held_vector(std::vector<std::vector<double>> pieces);

/// Refuses an array that is larger than the `bytes` that could hold it.
void require_room(const StoredArray& array, std::size_t bytes, std::string_view where);

/// UTF-8 for a text that is stored as one whole number for each letter, up to the first zero.
[[nodiscard]] std::string text_of_letters(std::string_view bytes, const NumberType& type);

[[nodiscard]] InputError damaged_file(const Path& path);
[[nodiscard]] InputError too_many_arrays(const Path& path);

}  // namespace auricle::io
