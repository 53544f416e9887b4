#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point.hpp"
#include "report/page.hpp"

// Numbers as the page stores them: typed arrays in base64.
namespace auricle::report {

/// One dimension, or rows of `columns`.
[[nodiscard]] Json float_array(std::span<const float> values, std::size_t columns = 0);
[[nodiscard]] Json point_array(std::span<const geometry::Point> points);
/// The corners must be numbered below 65,536.
[[nodiscard]] Json triangle_array(std::span<const int> corners);

/// Rows of values, one for each time. A value takes a byte, on the scale of its own row.
class Movie {
 public:
  void add(std::span<const float> row);
  [[nodiscard]] bool empty() const { return lows_.empty(); }
  [[nodiscard]] Json json() const;

 private:
  std::vector<float> lows_;
  std::vector<float> highs_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace auricle::report
