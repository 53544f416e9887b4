#include "report/page.hpp"

#include <nlohmann/json.hpp>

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

}  // namespace

void write_page(const Json& data, std::ostream& out) {
  out << head_files()[0].text << "<style>\n" << head_files()[1].text << "</style>\n";
  out << R"(<script type="application/json" id="data">)";
  write_escaped(data.dump(-1, ' ', false, Json::error_handler_t::replace), out);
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
