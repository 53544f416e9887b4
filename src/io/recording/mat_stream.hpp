#pragma once

#include <cstdint>
#include <memory>

#include "io/recording/format.hpp"

struct z_stream_s;

namespace auricle::io {

inline constexpr std::size_t kMatHeaderBytes = 128;

/// The types of data element in a version 5 file, as far as they are named here.
enum MatElement : std::uint32_t {
  kMatInt8 = 1,
  kMatInt32 = 5,
  kMatUint32 = 6,
  kMatSingle = 7,
  kMatDouble = 9,
  kMatMatrix = 14,
  kMatCompressed = 15,
  kMatUtf8 = 16
};

enum MatClass : std::uint32_t {
  kMatStructClass = 2,
  kMatCharClass = 4,
  kMatDoubleClass = 6,
  kMatSingleClass = 7,
  kMatUint64Class = 15,
  kMatOpaqueClass = 17
};

/// The bytes of one variable in a version 5 MATLAB file, unpacked if need be.
class MatStream {
 public:
  struct Tag {
    std::uint32_t type;
    std::size_t bytes;
  };

  /// Reads the variable's tag at `start`, and stands at its first sub-element.
  MatStream(const Path& path, std::size_t start, bool big_endian);

  /// Where the next variable begins in the file.
  [[nodiscard]] std::size_t file_end() const { return file_end_; }
  /// The variable's own tag. Its `bytes` are as unpacked.
  [[nodiscard]] const Tag& variable() const { return variable_; }
  /// Bytes read since that tag.
  [[nodiscard]] std::size_t position() const { return position_; }

  void read(char* bytes, std::size_t count);
  void skip_to(std::size_t position);
  Tag tag();
  /// The data of a short element, such as a name.
  std::string element();
  [[nodiscard]] std::uint32_t word(const std::string& data, std::size_t index) const;

  /// Unpacks the rest, which has zlib compare its checksum.
  void verify();

 private:
  /// Returns whether the packed data ended.
  bool unpack(char* bytes, std::size_t count);
  std::uint32_t next_word();

  Path path_;
  bool big_endian_;
  ByteSource file_;
  std::size_t file_end_ = 0;
  Tag variable_{0, 8};
  std::size_t position_ = 0;
  std::shared_ptr<z_stream_s> zlib_;
  std::string packed_;
  std::size_t packed_left_ = 0;
};

}  // namespace auricle::io
