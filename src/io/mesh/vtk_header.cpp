// VTK believes a file's header: it allocates what that claims, takes an STL file that was cut short
// for a whole one, and crashes on such a PLY file.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <sstream>

#include "core/error.hpp"
#include "io/mesh/formats.hpp"

namespace auricle::io {
namespace {

bool is_short_stl(std::string_view bytes) {
  constexpr std::size_t kHeader = 84;
  const bool is_text = bytes.find('\0') == std::string_view::npos;
  if (is_text) return bytes.starts_with("solid") && bytes.find("endsolid") == std::string::npos;
  std::uint32_t triangles = 0;
  if (bytes.size() >= kHeader) std::memcpy(&triangles, &bytes[kHeader - 4], 4);
  return bytes.size() < kHeader + 50UL * triangles;
}

int ply_size(const std::string& type) {
  if (type.ends_with("char") || type.ends_with('8')) return 1;
  if (type.ends_with("short") || type.ends_with("16")) return 2;
  return type == "double" || type.ends_with("64") ? 8 : 4;
}

/// Takes each list to have three items, the fewest that make a face.
bool is_short_ply(std::string_view bytes) {
  constexpr std::string_view kEnd = "end_header";
  const std::size_t end = bytes.find(kEnd);
  if (end == std::string_view::npos) return true;
  std::istringstream header(std::string(bytes.substr(0, end)));
  double count = 0;
  double lines = 0;
  double size = 0;
  for (std::string line; std::getline(header, line);) {
    std::istringstream words(line);
    std::string keyword;
    std::string name;
    words >> keyword >> name;
    if (keyword == "element" && words >> count) lines += count;
    std::string length;
    std::string item;
    if (keyword != "property") continue;
    size +=
        count * (name == "list" && words >> length >> item ? ply_size(length) + 3 * ply_size(item)
                                                           : ply_size(name));
  }
  const std::string_view body = bytes.substr(end + kEnd.size());
  const bool is_text = header.str().find("format ascii") != std::string::npos;
  if (!is_text) return static_cast<double>(body.size()) - 1 < size;
  return static_cast<double>(std::ranges::count(body, '\n')) < lines;
}

/// The largest whole number in the two words after any `key`.
double largest_claim(std::string_view bytes, std::string_view key) {
  double largest = 0;
  for (std::size_t at = 0; (at = bytes.find(key, at)) != std::string_view::npos;) {
    at += key.size();
    for (int word = 0; word < 2; ++word) {
      at = std::min(bytes.find_first_not_of(' ', at), bytes.size());
      double claim = 0;
      at =
          std::from_chars(bytes.data() + at, bytes.data() + bytes.size(), claim).ptr - bytes.data();
      largest = std::max(largest, claim);
    }
  }
  return largest;
}

void require_legacy_counts(std::string_view bytes, std::string_view where) {
  const auto room = static_cast<double>(bytes.size());
  require_possible_count(largest_claim(bytes, "\nPOINTS "), "nodes", kMostMeshNodes, room, where);
  for (const char* key :
       {"\nCELLS ", "\nPOLYGONS ", "\nTRIANGLE_STRIPS ", "\nLINES ", "\nVERTICES "}) {
    require_possible_count(largest_claim(bytes, key), "corners of elements", 4.0 * kMostMeshCells,
                           room, where);
  }
}

void require_xml_counts(std::string_view bytes, std::string_view where) {
  constexpr double kMostInPackedByte = 100;
  const bool packed = bytes.find("compressor=") != std::string_view::npos;
  const double room = static_cast<double>(bytes.size()) * (packed ? kMostInPackedByte : 1);
  require_possible_count(largest_claim(bytes, "NumberOfPoints=\""), "nodes", kMostMeshNodes, room,
                         where);
  for (const char* kind : {"Cells", "Polys", "Strips", "Lines", "Verts"}) {
    require_possible_count(largest_claim(bytes, fmt::format("NumberOf{}=\"", kind)), "elements",
                           kMostMeshCells, room, where);
  }
}

}  // namespace

void require_whole_vtk_file(std::string_view bytes, std::string_view extension,
                            std::string_view where) {
  if (extension == ".vtk") require_legacy_counts(bytes, where);
  if (extension == ".vtu" || extension == ".vtp") require_xml_counts(bytes, where);
  if ((extension == ".stl" && is_short_stl(bytes)) ||
      (extension == ".ply" && is_short_ply(bytes))) {
    throw InputError(where, "the file is cut short", "save or copy it again");
  }
}

}  // namespace auricle::io
