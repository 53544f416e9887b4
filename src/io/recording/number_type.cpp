#include "io/recording/number_type.hpp"

#include <Eigen/Core>
#include <bit>
#include <cstdint>
#include <cstring>

namespace auricle::io {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Stored, class Bits, class T>
void convert_stored(const char* bytes, std::size_t count, bool big_endian, T* values) {
  const auto convert_each = [&](auto in_order) {
    for (std::size_t i = 0; i < count; ++i) {
      Bits bits = 0;
      std::memcpy(&bits, bytes + i * sizeof(Bits), sizeof(Bits));
      values[i] = static_cast<T>(std::bit_cast<Stored>(in_order(bits)));
    }
  };
  if (big_endian) {
    convert_each(
        [](Bits bits) -> Bits { return __builtin_bswap64(bits) >> (64 - 8 * sizeof(Bits)); });
  } else {
    convert_each([](Bits bits) { return bits; });
  }
}

template <class Float, class Signed, class T>
void convert_sized(const NumberType& type, const char* bytes, std::size_t count, T* values) {
  using Bits = std::make_unsigned_t<Signed>;
  if (type.kind == 'f') convert_stored<Float, Bits>(bytes, count, type.big_endian, values);
  if (type.kind == 'i') convert_stored<Signed, Bits>(bytes, count, type.big_endian, values);
  if (type.kind == 'u') convert_stored<Bits, Bits>(bytes, count, type.big_endian, values);
}

}  // namespace

bool NumberType::is_known() const {
  return std::has_single_bit(size) && size <= 8 &&
         (kind == 'i' || kind == 'u' || (kind == 'f' && size > 1));
}

std::string NumberType::name() const {
  if (kind == 'f') return "float" + std::to_string(8 * size);
  return (kind == 'u' ? "uint" : "int") + std::to_string(8 * size);
}

template <class T>
void NumberType::convert(const char* bytes, std::size_t count, T* values) const {
  if (size == 1) convert_sized<std::int8_t, std::int8_t>(*this, bytes, count, values);
  if (size == 2) convert_sized<Eigen::half, std::int16_t>(*this, bytes, count, values);
  if (size == 4) convert_sized<float, std::int32_t>(*this, bytes, count, values);
  if (size == 8) convert_sized<double, std::int64_t>(*this, bytes, count, values);
}

template void NumberType::convert(const char*, std::size_t, float*) const;
template void NumberType::convert(const char*, std::size_t, double*) const;

}  // namespace auricle::io
