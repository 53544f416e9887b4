#pragma once

#include "io/recording/format.hpp"

namespace auricle::io {

/// The name of the format that the file's ending stands for, or nothing.
[[nodiscard]] std::string_view array_format_of(const Path& path);

/// A file of named arrays of real numbers, in any of the formats. A name with an unknown ending is
/// taken for a MATLAB file. One thread at a time may use it.
class ArrayFile {
 public:
  explicit ArrayFile(const Path& path);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const FileContents& contents() const { return contents_; }
  [[nodiscard]] bool has(const std::string& name) const { return contents_.arrays.contains(name); }
  /// Refuses a name that is no array, and says what the file has instead.
  [[nodiscard]] const Shape& shape(const std::string& name) const;

  // What the file states about an array. Empty if nothing.
  [[nodiscard]] std::string unit(const std::string& name) const;
  [[nodiscard]] std::string axes(const std::string& name) const;

  /// The array as floats or doubles. `steps` says how far apart neighbours along each axis are to
  /// lie; by default the first axis is the fastest.
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& name, Shape steps = {}) const;
  /// The least and greatest value as floats, or NaN if all are missing. Reading floats notes these
  /// on the way; any other array is passed over without being held.
  [[nodiscard]] std::pair<float, float> range(const std::string& name) const;

  [[nodiscard]] InputError lacks(const std::string& name, std::string_view remedy = {}) const;
  /// "file: name", for errors.
  [[nodiscard]] std::string where(const std::string& name) const;

 private:
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] const StoredArray& within_limit(const std::string& name) const;

  Path path_;
  FileContents contents_;
  mutable std::map<std::string, std::pair<float, float>> ranges_;
};

}  // namespace auricle::io
