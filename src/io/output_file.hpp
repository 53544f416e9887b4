#pragma once

#include <fstream>
#include <span>

#include "io/files.hpp"

namespace auricle::io {

/// Each call gives the next bytes, which last until the call after it, and none at the end.
using BytePieces = std::function<std::string_view()>;

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// A stream that throws if a write fails. Close it, or the last write goes unchecked.
class OutputFile {
 public:
  explicit OutputFile(const Path& path, std::ios::openmode mode = {})
      : path_(path), stream_(path, std::ios::binary | mode) {
    check();
  }

  void write(std::string_view bytes) {
    stream_ << bytes;
    check();
  }

  template <class T>
  void write(std::span<const T> values) {
    write(bytes_of(values));
  }

  void write(const BytePieces& next) {
    for (std::string_view piece = next(); !piece.empty(); piece = next()) write(piece);
  }

  void close() {
    stream_.close();
    check();
  }

 private:
  void check() const {
    if (!stream_) throw std::system_error(errno, std::generic_category(), path_.string());
  }

  Path path_;
  std::ofstream stream_;
};

}  // namespace auricle::io
