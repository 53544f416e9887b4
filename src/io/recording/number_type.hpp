#pragma once

#include <cstddef>
#include <string>

namespace auricle::io {

/// How a file stores a number.
struct NumberType {
  char kind = 'f';  ///< f, i or u: floating-point, signed or unsigned.
  std::size_t size = 8;
  bool big_endian = false;

  [[nodiscard]] bool is_known() const;
  /// "uint16"
  [[nodiscard]] std::string name() const;

  /// Turns `count` numbers of a known type into floats or doubles.
  template <class T>
  void convert(const char* bytes, std::size_t count, T* values) const;
};

}  // namespace auricle::io
