#include "io/recording/axis_order.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"

namespace auricle::io {

std::string axis_letters(std::string_view list, std::string_view where) {
  std::string letters;
  for (const unsigned char letter : list) {
    if (std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  for (const auto& [word, letter] : {std::pair<std::string_view, char>{"site", 's'},
                                     {"node", 's'},
                                     {"time", 't'},
                                     {"frame", 't'}}) {
    const std::size_t at = letters.find(word);
    if (at != std::string::npos) letters.replace(at, word.size(), 1, letter);
  }
  if (letters.find_first_not_of("sxyzt") != std::string::npos) {
    throw InputError(where, fmt::format("'{}' is not an order of axes", list),
                     "give --axes with t, and x, y, z or site");
  }
  return letters;
}

void complete_lengths(AxisLengths& lengths, const Shape& shape, std::string stated,
                      std::string_view where) {
  const bool has_time = lengths.contains('t');
  const bool has_space = lengths.size() > (has_time ? 1 : 0);
  if (has_space) {
    const std::size_t sites = value_count(lengths_along(usual_order(lengths), lengths));
    lengths.emplace('t', std::max<std::size_t>(value_count(shape) / sites, 1));
    return;
  }
  Shape rest = stated.size() == shape.size() ? shape : without_ones(shape);
  const auto frames = has_time ? std::ranges::find(rest, lengths['t']) : rest.end();
  if (stated.empty() && has_time) {
    if (frames != rest.end()) rest.erase(frames);
    stated = std::string("xyz").substr(0, rest.size());
  }
  for (std::size_t axis = 0; axis < stated.size() && stated.size() == rest.size(); ++axis) {
    lengths.emplace(stated[axis], rest[axis]);
  }
  if (!lengths.contains('t') || !lengths.contains('x') || lengths.contains('s') ||
      (lengths.contains('z') && !lengths.contains('y'))) {
    throw InputError(where,
                     fmt::format("the array is {}, and nothing says which axis is which",
                                 fmt::join(shape, " x ")),
                     "name each, as in --axes t,y,x");
  }
}

Shape lengths_along(std::string_view axes, const AxisLengths& lengths) {
  Shape shape;
  for (const char axis : axes) shape.push_back(lengths.at(axis));
  return shape;
}

void require_order(std::string_view axes, const AxisLengths& lengths, std::string_view where) {
  const std::string usual = usual_order(lengths);
  if (std::ranges::is_permutation(axes, usual)) return;
  throw InputError(
      where, fmt::format("{} is not an order of the axes {}", axes_text(axes), axes_text(usual)),
      "correct --axes");
}

std::string axis_order(const Shape& shape, const AxisLengths& lengths, const std::string& stated,
                       std::string_view where) {
  const std::string usual = usual_order(lengths);
  const auto fits = [&](const std::string& axes) {
    return without_ones(lengths_along(axes, lengths)) == without_ones(shape);
  };
  std::string axes = stated.empty() ? usual : stated;
  require_order(axes, lengths, where);
  const auto usually_before = [&](char a, char b) { return usual.find(a) < usual.find(b); };
  while (stated.empty() && !fits(axes) &&
         std::ranges::next_permutation(axes, usually_before).found) {
  }
  if (!fits(axes)) {
    throw InputError(
        where, fmt::format("the array is {}, but the lengths of {} are {}", fmt::join(shape, " x "),
                           axes_text(axes), fmt::join(lengths_along(axes, lengths), ", ")));
  }
  const std::size_t frames = lengths.contains('t') ? lengths.at('t') : 1;
  if (stated.empty() && frames > 1 && std::ranges::count(shape, frames) > 1) {
    throw InputError(
        where, fmt::format("time and space both have {} samples", frames),
        fmt::format("say which axis is which, as in --axes {}", fmt::join(usual, ",")));
  }
  return axes;
}

Shape usual_steps(const Shape& shape, std::string_view axes, const AxisLengths& lengths) {
  const std::string usual = usual_order(lengths);
  const Shape in_usual = steps_of(lengths_along(usual, lengths));
  Shape steps;
  const char* axis = axes.data();
  for (const std::size_t length : shape) {
    while (length > 1 && lengths.at(*axis) == 1) ++axis;
    steps.push_back(length > 1 ? in_usual[usual.find(*axis++)] : 0);
  }
  return steps;
}

std::string usual_order(const AxisLengths& lengths) {
  std::string axes = "sxyzt";
  std::erase_if(axes, [&](char axis) { return !lengths.contains(axis); });
  return axes;
}

std::string axes_text(std::string_view axes) {
  std::vector<std::string> names;
  for (const char axis : axes) names.push_back(axis == 's' ? "site" : std::string(1, axis));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

}  // namespace auricle::io
