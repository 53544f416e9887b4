#include <map>

#include "core/error.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/word_reader.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using geometry::CellKind;

void require_no_more(WordReader& file, std::size_t count, std::string_view what) {
  if (file.next_line()) file.refuse(fmt::format("there should be only {} {}", count, what));
}

void read_pts(const Path& path, geometry::CellMesh& mesh) {
  WordReader file(path);
  for (int left = file.line_of("nodes").count("nodes", kMostMeshNodes); left > 0; --left) {
    mesh.nodes.push_back(file.line_of("nodes").point());
  }
  require_no_more(file, mesh.nodes.size(), "nodes");
}

void read_elem(const Path& path, geometry::CellMesh& mesh) {
  static const std::map<std::string_view, CellKind> kKinds{
      {"Ln", CellKind::kIgnored},     {"Tr", CellKind::kTriangle}, {"Qd", CellKind::kQuadrilateral},
      {"Tt", CellKind::kTetrahedron}, {"Py", CellKind::kPyramid},  {"Pr", CellKind::kPrism},
      {"Hx", CellKind::kHexahedron}};
  WordReader file(path);
  for (int left = file.line_of("elements").count("elements", kMostMeshCells); left > 0; --left) {
    const std::string_view code = file.line_of("elements").word();
    if (!kKinds.contains(code)) {
      file.refuse(fmt::format("'{}' is not Ln, Tr, Qd, Tt, Py, Pr or Hx", excerpt(code)));
    }
    const CellKind kind = mesh.kinds.emplace_back(kKinds.at(code));
    for (int corner = 0; corner < corner_count(kind); ++corner) {
      mesh.corners.push_back(file.integer());
    }
    mesh.regions.push_back(file.line_has_more() ? file.integer() : 0);
  }
  require_no_more(file, mesh.kinds.size(), "elements");
}

void read_lon(const Path& path, geometry::CellMesh& mesh) {
  WordReader file(path);
  const int vectors = file.line_of("fibres").integer();
  if ((vectors != 1 && vectors != 2) || file.line_has_more()) {
    file.refuse("the first line must be 1 or 2, the vectors for each element");
  }
  while (mesh.fibres.size() < mesh.kinds.size()) {
    mesh.fibres.push_back(file.line_of("fibres, one for each element").point());
  }
  require_no_more(file, mesh.kinds.size(), "fibres");
}

}  // namespace

MeshContents read_opencarp(const Path& path) {
  const auto part = [&](const char* extension) { return Path(path).replace_extension(extension); };
  MeshContents contents;
  read_pts(part(".pts"), contents.cells);
  read_elem(part(".elem"), contents.cells);
  if (exists(part(".lon"))) read_lon(part(".lon"), contents.cells);
  return contents;
}

void write_opencarp(const Path& stem, const geometry::Mesh& mesh) {
  std::string pts = fmt::format("{}\n", mesh.nodes.size());
  for (const geometry::Point& node : mesh.nodes) {
    pts += fmt::format("{:.9g}\n", fmt::join(1000 * node, " "));
  }
  std::string elem = fmt::format("{}\n", mesh.element_count());
  std::string lon = "1\n";
  for (std::size_t i = 0; i < mesh.element_count(); ++i) {
    elem +=
        fmt::format("{} {} {}\n", mesh.corners == 3 ? "Tr" : "Tt", fmt::join(mesh.element(i), " "),
                    mesh.regions.empty() ? 0 : mesh.regions[i]);
    if (!mesh.fibres.empty())
      lon += fmt::format("{:.7g}\n", fmt::join(normalised(mesh.fibres[i]), " "));
  }
  write_file(stem.string() + ".pts", pts);
  write_file(stem.string() + ".elem", elem);
  if (!mesh.fibres.empty()) write_file(stem.string() + ".lon", lon);
}

}  // namespace auricle::io
