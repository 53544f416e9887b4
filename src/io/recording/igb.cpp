#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <sstream>

#include "io/recording/format.hpp"

// openCARP's output: a header of text, and then frames of one value for each node of a mesh.
namespace auricle::io {
namespace {

constexpr std::size_t kIgbBlock = 1024;

class IgbHeader {
 public:
  /// Leaves `file` at the first value. The header is whole blocks, with a form feed in the last.
  IgbHeader(std::istream& file, std::string where) : where_(std::move(where)) {
    std::string text;
    while (text.find('\f') == std::string::npos) {
      std::string block(kIgbBlock, ' ');
      if (!file.read(block.data(), kIgbBlock) || text.size() >= 64 * kIgbBlock) {
        throw InputError(where_, "this is not an .igb file: no form feed ends its header");
      }
      text += block;
    }
    std::istringstream lines(text.substr(0, text.find('\f')));
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line.substr(0, line.find('#')));
      for (std::string word; words >> word;) {
        const std::size_t colon = word.find(':');
        if (colon != std::string::npos) entries_[word.substr(0, colon)] = word.substr(colon + 1);
      }
    }
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    return entries_.contains(key) ? entries_.at(key) : "";
  }

  [[nodiscard]] std::optional<double> number(const std::string& key) const {
    if (!entries_.contains(key)) return std::nullopt;
    const std::string_view entry = entries_.at(key);
    double value = NAN;
    if (std::from_chars(entry.begin(), entry.end(), value).ptr != entry.end() ||
        !std::isfinite(value)) {
      refuse(key, "a number");
    }
    return value;
  }

  [[nodiscard]] double count(const std::string& key, double fallback) const {
    const double value = number(key).value_or(fallback);
    if (value < 1 || value != std::floor(value)) refuse(key, "a count from 1");
    return value;
  }

  [[noreturn]] void refuse(const std::string& key, std::string_view wanted) const {
    throw InputError(
        where_, fmt::format("the header's {} is '{}', but must be {}", key, text(key), wanted));
  }

 private:
  std::string where_;
  std::map<std::string, std::string> entries_;
};

/// "long" is left out, because programs disagree on its size.
NumberType type_in(const IgbHeader& header) {
  const std::map<std::string, NumberType> types{
      {"byte", {'u', 1}}, {"char", {'i', 1}}, {"short", {'i', 2}}, {"ushort", {'u', 2}},
      {"int", {'i', 4}},  {"uint", {'u', 4}}, {"float", {'f', 4}}, {"double", {'f', 8}}};
  if (!types.contains(header.text("type"))) {
    header.refuse("type", "byte, char, short, ushort, int, uint, float or double");
  }
  const std::string order = header.text("systeme");
  if (order != "little_endian" && order != "big_endian") {
    header.refuse("systeme", "little_endian or big_endian");
  }
  NumberType type = types.at(header.text("type"));
  type.big_endian = order == "big_endian";
  return type;
}

std::vector<double> times_in(const IgbHeader& header, std::size_t frames) {
  const double gaps = std::max(static_cast<double>(frames) - 1, 1.0);
  const double step = header.number("inc_t").value_or(header.number("dim_t").value_or(gaps) / gaps);
  std::vector<double> times(frames, header.number("org_t").value_or(0));
  for (std::size_t i = 0; i < frames; ++i) times[i] += static_cast<double>(i) * step;
  return times;
}

}  // namespace

FileContents open_igb(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  const IgbHeader header(file, path.string());
  const NumberType type = type_in(header);
  const std::size_t start = file.tellg();
  const double sites = header.count("x", 0) * header.count("y", 1) * header.count("z", 1);
  const double held = std::floor(static_cast<double>(file_size(path) - start) / sites / type.size);
  const double frames = header.count("t", std::max(held, 1.0));
  if (frames > held) {
    throw InputError(
        path.string(),
        fmt::format("the header promises {:g} frames, but the file holds {:g}", frames, held));
  }
  if (frames > kMostRecordedFrames)
    header.refuse("t", fmt::format("at most {}", kMostRecordedFrames));

  FileContents contents{.texts = {{"V_axes", "site,t"},
                                  {"V_unit", header.text("unites")},
                                  {"t_unit", header.text("unites_t")}}};
  contents.arrays["V"] = {
      .shape = {static_cast<std::size_t>(sites), static_cast<std::size_t>(frames)},
      .type = type,
      .scale = header.number("facteur").value_or(1),
      .offset = header.number("zero").value_or(0),
      .read = in_sequence([path, start] { return bytes_of_file(path, start); })};
  contents.arrays["t"] = held_vector({times_in(header, static_cast<std::size_t>(frames))});
  return contents;
}

}  // namespace auricle::io
