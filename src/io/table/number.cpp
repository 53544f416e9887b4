#include "io/table/number.hpp"

#include <fast_float/fast_float.h>

#include <string>

namespace auricle::io {
namespace {

/// "1,234.5" or "1 234" without its separators. Nothing unless they part groups of three and cannot
/// be a decimal mark.
std::optional<std::string> ungrouped(std::string_view text, char mark) {
  const std::string_view whole = text.substr(0, text.find(mark));
  const std::size_t first = whole.find_first_not_of("0123456789", whole.starts_with('-') ? 1 : 0);
  if (first == 0 || first > (whole.starts_with('-') ? 4 : 3)) return std::nullopt;
  for (const std::string_view gap : {".", ",", "'", "\u2019", "\u00a0", "\u202f"}) {
    if (whole.size() == text.size() && (gap == "." || gap == ",")) continue;
    std::string digits(whole.substr(0, first));
    std::string_view rest = whole.substr(first);
    for (; rest.starts_with(gap) && rest.size() >= gap.size() + 3;
         rest.remove_prefix(gap.size() + 3)) {
      digits += rest.substr(gap.size(), 3);
    }
    if (rest.empty()) return digits.append(text.substr(whole.size()));
  }
  return std::nullopt;
}

std::optional<double> parse_ungrouped(std::string_view text, char mark) {
  const auto [value, length] = leading_decimal(text, mark);
  return length > 0 && length == text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

LeadingDecimal leading_decimal(std::string_view text, char mark) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options(fast_float::chars_format::general, mark));
  return {value, error == std::errc() ? static_cast<std::size_t>(end - text.data()) : 0};
}

std::optional<double> parse_decimal(std::string_view text, char mark) {
  if (text.empty()) return std::nullopt;
  if (const auto value = parse_ungrouped(text, mark)) return value;
  if (text[0] >= 'A' && text[0] <= 'z') return std::nullopt;
  double sign = 1;
  for (const std::string_view prefix : {"+", "\u2212", "\u2013"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    if (text.starts_with('-')) return std::nullopt;
    sign = prefix == "+" ? 1 : -1;
    break;
  }
  if (const auto value = parse_ungrouped(text, mark)) return sign * *value;
  const std::optional<std::string> digits = ungrouped(text, mark);
  const std::optional<double> value = digits ? parse_ungrouped(*digits, mark) : std::nullopt;
  return value ? std::optional(sign * *value) : std::nullopt;
}

bool MarkTally::add(std::string_view cell) {
  const std::size_t at = cell.find_last_of(".,");
  const char mark = at == std::string_view::npos ? '.' : cell[at];
  if (!parse_decimal(cell, mark)) return false;
  if (at == std::string_view::npos) return true;
  ++(mark == ',' ? commas_ : points_);
  const std::size_t first = cell.find_first_of("0123456789");
  if (first < at && at - first <= 3 && cell[first] != '0' && cell.size() - at == 4) ++groups_;
  return true;
}

}  // namespace auricle::io
