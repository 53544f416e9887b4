#include "io/toml_typing.hpp"

#include <algorithm>
#include <array>

namespace auricle::io {
namespace {

struct TypedMark {
  std::string_view typed;
  std::string_view meant;
};

constexpr auto kTypedMarks = std::to_array<TypedMark>({
    {"\r\n", "\n"},   {"\r", "\n"},     {"\u00a0", " "},    {"\u202f", " "},    {"\u3000", " "},
    {"\u200b", ""},   {"\ufeff", ""},   {"\u2212", "-"},    {"\u2013", "-"},    {"\u201c", "\""},
    {"\u201d", "\""}, {"\u201e", "\""}, {"\u2018", "'"},    {"\u2019", "'"},    {"```", "#"},
    {"True", "true"}, {"TRUE", "true"}, {"False", "false"}, {"FALSE", "false"},
});

/// The mark, or else the character, that `text` starts with.
TypedMark first_mark(std::string_view text) {
  const auto* const found = std::ranges::find_if(kTypedMarks, [&](const TypedMark& mark) {
    return text.front() == mark.typed.front() && text.starts_with(mark.typed);
  });
  return found != kTypedMarks.end() ? *found : TypedMark{text.substr(0, 1), text.substr(0, 1)};
}

/// A decimal point needs a digit on both sides. `after` is one character or none.
std::string_view whole_point(std::string_view before, std::string_view after) {
  const auto is_in = [](std::string_view letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  if (before.empty()) return ".";
  const std::string_view last = before.substr(before.size() - 1);
  if (is_in(last, " \t=[,+-") && is_in(after, "0123456789") && !after.empty()) return "0.";
  return is_in(last, "0123456789") && is_in(after, " \t\r\n,]}#eE") ? ".0" : ".";
}

/// A file's name with a backslash that no writer of TOML would have put there.
bool is_windows_path(std::string_view text) {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos || text.size() - dot > 5) return false;
  for (std::size_t at = 0; (at = text.find('\\', at)) < dot; at += 2) {
    const char next = text[at + 1];
    const bool is_code = (next == 'u' || next == 'U') &&
                         text.find_first_not_of("0123456789abcdefABCDEF", at + 2) >= at + 6;
    if (next != '\\' && next != '"' && !is_code) return true;
  }
  return false;
}

/// Copies the string that `rest` starts with, and returns its length as typed.
std::size_t copy_toml_string(std::string_view rest, std::string& strict) {
  const TypedMark opening = first_mark(rest);
  const std::size_t begin = opening.typed.size();
  std::size_t end = begin;
  for (; end < rest.size(); ++end) {
    // Between straight quotes, a curly one is text.
    const TypedMark mark = first_mark(rest.substr(end));
    if ((opening.typed == opening.meant ? mark.typed : mark.meant) == opening.meant) break;
    if (rest[end] == '\\' && opening.meant == "\"") ++end;
  }
  if (end >= rest.size()) {  // The parser will say that it is not closed.
    strict += rest;
    return rest.size();
  }
  const std::string_view text = rest.substr(begin, end - begin);
  const bool doubles = opening.meant == "\"" && is_windows_path(text);
  strict += opening.meant;
  for (const char letter : text) strict.append(doubles && letter == '\\' ? 2 : 1, letter);
  strict += opening.meant;
  return end + first_mark(rest.substr(end)).typed.size();
}

/// The length of the comment or string of many lines that `rest` starts with, or 0.
std::size_t verbatim_length(std::string_view rest) {
  if (rest.starts_with('#')) return std::min(rest.find_first_of("\r\n"), rest.size());
  if (!rest.starts_with(R"(""")") && !rest.starts_with("'''")) return 0;
  return std::min(rest.find(rest.substr(0, 3), 3), rest.size() - 3) + 3;
}

}  // namespace

std::string as_strict_toml(std::string_view typed) {
  std::string strict;
  while (!typed.empty()) {
    const TypedMark mark = first_mark(typed);
    std::size_t length = verbatim_length(typed);
    if (length > 0) {
      strict += typed.substr(0, length);
    } else if (mark.meant == "\"" || mark.meant == "'") {
      length = copy_toml_string(typed, strict);
    } else {
      strict += mark.typed == "." ? whole_point(strict, typed.substr(1, 1)) : mark.meant;
      length = mark.typed.size();
    }
    typed.remove_prefix(length);
  }
  return strict;
}

}  // namespace auricle::io
