#include "report/page.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "report/assets.hpp"

namespace auricle::report {
namespace {

constexpr std::size_t kLongestText = 10'000;

void write_library(std::span<const EmbeddedFile> files, std::ostream& out) {
  out << "<script type=\"text/plain\">\n"
      << files[0].text << "</script>\n<script>\n"
      << files[1].text << "</script>\n";
}

/// Without a `<`, no text of the user's can end the element that holds it.
void write_escaped(std::string_view json, std::ostream& out) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    out << json.substr(0, at) << "\\u003c";
    json.remove_prefix(at + 1);
  }
  out << json;
}

void write_base64(std::span<const std::uint8_t> bytes, std::ostream& out) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t padding = (3 - bytes.size() % 3) % 3;
  const auto byte = [&](std::size_t i) -> unsigned { return i < bytes.size() ? bytes[i] : 0; };
  std::string text((bytes.size() + padding) / 3 * 4, '=');
  char* next = text.data();
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const unsigned bits = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
#pragma GCC unroll 4
    for (int shift = 18; shift >= 0; shift -= 6) *next++ = kDigits[bits >> shift & 63];
  }
  out << '"' << text.replace(text.size() - padding, padding, padding, '=') << '"';
}

/// The binary members of objects become base64.
void write_data(const Json& json, std::ostream& out) {
  if (json.is_binary()) return write_base64(json.get_binary(), out);
  if (!json.is_object() || json.empty()) {
    return write_escaped(json.dump(-1, ' ', false, Json::error_handler_t::replace), out);
  }
  char separator = '{';
  for (const auto& [key, value] : json.items()) {
    out << std::exchange(separator, ',');
    write_data(key, out);
    write_data(value, out << ':');
  }
  out << '}';
}

}  // namespace

void write_page(const Json& data, std::ostream& out) {
  out << head_files()[0].text << "<style>\n" << head_files()[1].text << "</style>\n";
  out << R"(<script type="application/json" id="data">)";
  write_data(data, out);
  out << "</script>\n";
  write_library(d3_files(), out);
  if (data.contains("tissue") && data["tissue"].contains("triangles")) {
    write_library(three_files(), out);
  }
  out << "<script>\n\"use strict\";\n";
  for (const EmbeddedFile& file : script_files()) out << file.text;
  out << "</script>\n";
}

Json abridged(const Json& json) {
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    return text.size() > kLongestText ? text.substr(0, kLongestText) + "…" : text;
  }
  if (!json.is_structured()) return json;
  Json copy(json.type());
  if (json.is_object()) {
    for (const auto& [key, value] : json.items()) copy[key] = abridged(value);
    return copy;
  }
  const std::size_t count = std::min(json.size(), kLongestList);
  for (std::size_t i = 0; i < count; ++i) {
    copy.push_back(abridged(json[i == 0 ? 0 : i * (json.size() - 1) / (count - 1)]));
  }
  return copy;
}

}  // namespace auricle::report
