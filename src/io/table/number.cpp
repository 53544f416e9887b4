#include "io/table/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace auricle::io {

std::optional<double> parse_decimal(std::string_view text, char mark) {
  double sign = 1;
  for (const std::string_view prefix : {"+", "\u2212", "\u2013"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    if (text.starts_with('-')) return std::nullopt;
    sign = prefix == "+" ? 1 : -1;
    break;
  }
  std::array<char, 64> with_point;
  if (mark == ',') {
    if (text.size() > with_point.size() || text.find('.') != std::string_view::npos) {
      return std::nullopt;
    }
    std::ranges::replace_copy(text, with_point.begin(), ',', '.');
    text = {with_point.data(), text.size()};
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return sign * value;
}

bool MarkTally::add(std::string_view cell) {
  const std::size_t at = cell.find_first_of(".,");
  const char mark = at == std::string_view::npos ? '.' : cell[at];
  if (!parse_decimal(cell, mark)) return false;
  if (at == std::string_view::npos) return true;
  ++(mark == ',' ? commas_ : points_);
  const std::size_t first = cell.find_first_of("0123456789");
  if (first < at && at - first <= 3 && cell[first] != '0' && cell.size() - at == 4) ++groups_;
  return true;
}

}  // namespace auricle::io
