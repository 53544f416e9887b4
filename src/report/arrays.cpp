#include "report/arrays.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace auricle::report {
namespace {

constexpr std::uint8_t kMissingCode = 255;

template <class Number>
Json typed_array(std::string_view type, std::span<const Number> values, std::size_t columns) {
  Json array;
  array["dtype"] = type;
  array["shape"] =
      columns == 0 ? std::vector{values.size()} : std::vector{values.size() / columns, columns};
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  array["base64"] = Json::binary(std::vector(bytes, bytes + values.size_bytes()));
  return array;
}

}  // namespace

Json float_array(std::span<const float> values, std::size_t columns) {
  return typed_array("float32", values, columns);
}

Json point_array(std::span<const geometry::Point> points) {
  std::vector<float> values;
  for (const geometry::Point& point : points)
    values.insert(values.end(), point.begin(), point.end());
  return float_array(values, 3);
}

Json triangle_array(std::span<const int> corners) {
  const std::vector<std::uint16_t> narrow(corners.begin(), corners.end());
  return typed_array<std::uint16_t>("uint16", narrow, 3);
}

void Movie::add(std::span<const float> row) {
  float low = INFINITY;
  float high = -INFINITY;
  for (const float value : row) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 0;
  lows_.push_back(low);
  highs_.push_back(high);
  const double scale = high > low ? (kMissingCode - 1) / (static_cast<double>(high) - low) : 0;
  codes_.resize(codes_.size() + row.size());
  std::ranges::transform(row, codes_.end() - std::ssize(row), [&](double value) {
    return std::isfinite(value) ? static_cast<std::uint8_t>(std::lrint(scale * (value - low)))
                                : kMissingCode;
  });
}

Json Movie::json() const {
  Json movie;
  movie["low"] = float_array(lows_);
  movie["high"] = float_array(highs_);
  movie["codes"] =
      typed_array<std::uint8_t>("uint8", codes_, empty() ? 0 : codes_.size() / lows_.size());
  return movie;
}

}  // namespace auricle::report
