#include "io/recording/output_array.hpp"

#include <utility>

namespace auricle::io {

NumberType OutputArray::type() const {
  return {'f', std::holds_alternative<std::span<const double>>(values) ? 8U : 4U};
}

Shape OutputArray::lengths() const {
  return shape.empty() ? Shape{pieces()().size() / type().size} : shape;
}

BytePieces OutputArray::pieces() const {
  if (const auto* const given = std::get_if<BytePieces>(&values)) return *given;
  const auto* const doubles = std::get_if<std::span<const double>>(&values);
  std::string_view all =
      doubles != nullptr ? bytes_of(*doubles) : bytes_of(std::get<std::span<const float>>(values));
  return [all]() mutable { return std::exchange(all, {}); };
}

}  // namespace auricle::io
