#pragma once

#include <optional>
#include <string_view>

namespace auricle::io {

/// The number that the whole text spells with this decimal mark, '.' or ','. It may be NaN or
/// infinite. The other mark may separate thousands only before this one, as in 1,234.5.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text, char mark);

struct LeadingDecimal {
  double value;
  std::size_t length;  ///< 0 if there is none.
};

/// The number that starts the text, if it is spelled as programs write numbers.
[[nodiscard]] LeadingDecimal leading_decimal(std::string_view text, char mark);

/// Finds the decimal mark of the numbers among some cells.
class MarkTally {
 public:
  /// Returns whether the cell is a number with either mark.
  bool add(std::string_view cell);

  /// The commoner one.
  [[nodiscard]] char mark() const { return commas_ > points_ ? ',' : '.'; }
  /// Whether every mark could as well separate thousands, as in 1,234.
  [[nodiscard]] bool may_group_thousands() const {
    return groups_ > 0 && groups_ == points_ + commas_;
  }

 private:
  std::size_t points_ = 0;
  std::size_t commas_ = 0;
  std::size_t groups_ = 0;
};

}  // namespace auricle::io
