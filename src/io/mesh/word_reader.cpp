#include "io/mesh/word_reader.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include "core/error.hpp"
#include "io/mesh/formats.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

constexpr std::string_view kWordGaps = " \t\r";

/// Removes and returns the first `count` characters, or all there are.
std::string_view take_front(std::string_view& text, std::size_t count) {
  const std::string_view front = text.substr(0, count);
  text.remove_prefix(front.size());
  return front;
}

}  // namespace

WordReader::WordReader(const Path& path) : path_(path), text_(read_file(path)), rest_(text_) {
  // Meshes are ASCII and may be huge, so only one with a byte order mark is decoded.
  if (static_cast<unsigned char>(text_[0]) >= 0xef) rest_ = text_ = read_text(path, INT_MAX);
}

bool WordReader::next_line() {
  line_ = {};
  while (line_.empty() && !rest_.empty()) {
    line_ = take_front(rest_, rest_.find('\n'));
    take_front(rest_, 1);
    take_front(line_, line_.find_first_not_of(kWordGaps));
    ++line_number_;
  }
  return line_has_more();
}

WordReader& WordReader::line_of(std::string_view what) {
  if (!next_line()) refuse(fmt::format("the file ends before all of its {}", what));
  return *this;
}

std::string_view WordReader::word() {
  if (!line_has_more()) refuse("the line ends too soon");
  const std::string_view found = take_front(line_, line_.find_first_of(kWordGaps));
  take_front(line_, line_.find_first_not_of(kWordGaps));
  return found;
}

template <class Number>
Number WordReader::parse(std::string_view kind) {
  std::string_view text = word();
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) {
    refuse(fmt::format("'{}' is not {}", excerpt(text), kind));
  }
  return value;
}

int WordReader::integer() { return parse<int>("a whole number"); }
double WordReader::number() { return parse<double>("a number"); }
geometry::Point WordReader::point() { return {number(), number(), number()}; }

int WordReader::count(std::string_view what, int most) {
  const double claim = number();
  require_possible_count(claim, what, most, static_cast<double>(rest_.size()) / 2, where());
  return static_cast<int>(claim);
}

std::string WordReader::where() const { return fmt::format("{}:{}", path_.string(), line_number_); }

void WordReader::refuse(std::string_view cause, std::string_view remedy) const {
  throw InputError(where(), cause, remedy);
}

}  // namespace auricle::io
