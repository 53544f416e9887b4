#include <map>
#include <unordered_map>

#include "core/error.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/word_reader.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using geometry::CellKind;

/// Version 2 has a line for each node and element. Version 4.1 puts them in blocks, one for each
/// entity of the geometry, and gives the physical groups to the entities.
class GmshReader {
 public:
  explicit GmshReader(const Path& path) : file_(path) {}

  geometry::CellMesh read() && {
    while (file_.next_line()) {
      const std::string_view section = file_.word();
      if (section == "$MeshFormat") read_format();
      if (section == "$Entities") read_entities();
      if (section == "$Nodes") read_list("nodes", kMostMeshNodes, &GmshReader::read_nodes);
      if (section == "$Elements") read_list("elements", kMostMeshCells, &GmshReader::read_elements);
    }
    return std::move(mesh_);
  }

 private:
  /// The line that opens a block.
  struct Block {
    int dimension = 0;
    int entity = 0;
    int type = 0;
    int count = 0;
  };

  void read_format() {
    const std::string_view version = file_.line_of("header").word();
    const bool binary = file_.integer() != 0;
    in_blocks_ = version == "4.1";
    if (binary || !(in_blocks_ || version.starts_with('2'))) {
      file_.refuse(fmt::format("this is Gmsh {} {}", excerpt(version), binary ? "binary" : "text"),
                   "convert it with: gmsh FILE -save -format msh22 -o NEW.msh");
    }
  }

  void read_entities() {
    std::array<int, 4> counts{};
    file_.line_of("entities");
    for (int& count : counts) count = file_.count("entities", kMostMeshCells);
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (int left = counts[dimension]; left > 0; --left) {
        const int entity = file_.line_of("entities").integer();
        for (int bound = dimension == 0 ? 3 : 6; bound > 0; --bound) file_.word();
        groups_[{dimension, entity}] = file_.integer() > 0 ? file_.integer() : 0;
      }
    }
  }

  void read_list(std::string_view what, int most, void (GmshReader::*read_block)(const Block&)) {
    file_.line_of(what);
    const int blocks = in_blocks_ ? file_.count("blocks", most) : 1;
    int left = file_.count(what, most);
    for (int i = 0; i < blocks && left >= 0; ++i) {
      const Block block = in_blocks_ ? Block{file_.line_of(what).integer(), file_.integer(),
                                             file_.integer(), file_.count(what, most)}
                                     : Block{.count = left};
      (this->*read_block)(block);
      left -= block.count;
    }
    if (left != 0 || !file_.line_of(what).word().starts_with("$End")) {
      file_.refuse(fmt::format("the {} are not as many as their header says", what));
    }
  }

  void read_nodes(const Block& block) {
    for (int i = 0; i < block.count; ++i) {
      const int number = file_.line_of("nodes").integer();
      if (!numbers_.emplace(number, numbers_.size()).second) {
        file_.refuse(fmt::format("node {} is given twice", number));
      }
      if (!in_blocks_) mesh_.nodes.push_back(file_.point());
    }
    while (mesh_.nodes.size() < numbers_.size()) {
      mesh_.nodes.push_back(file_.line_of("nodes").point());
    }
  }

  [[nodiscard]] CellKind kind_of(int type) const {
    switch (type) {  // clang-format off
      case 1: case 15: return CellKind::kIgnored;
      case 2: return CellKind::kTriangle;
      case 3: return CellKind::kQuadrilateral;
      case 4: return CellKind::kTetrahedron;
      case 5: return CellKind::kHexahedron;
      case 6: return CellKind::kPrism;
      case 7: return CellKind::kPyramid;
      default: file_.refuse(fmt::format("element type {} is not linear", type), "mesh with order 1");
    }  // clang-format on
  }

  /// The first of an element's tags is its physical group.
  int read_group() {
    const int tags = file_.integer();
    const int group = tags > 0 ? file_.integer() : 0;
    for (int tag = 1; tag < tags; ++tag) file_.integer();
    return group;
  }

  void read_elements(const Block& block) {
    const int group = groups_[{block.dimension, block.entity}];
    for (int i = 0; i < block.count; ++i) {
      const int element = file_.line_of("elements").integer();
      const CellKind kind = kind_of(in_blocks_ ? block.type : file_.integer());
      mesh_.kinds.push_back(kind);
      mesh_.regions.push_back(in_blocks_ ? group : read_group());
      for (int corner = 0; corner < corner_count(kind); ++corner) {
        const int node = file_.integer();
        const auto found = numbers_.find(node);
        if (found == numbers_.end()) {
          file_.refuse(
              fmt::format("element {} uses node {}, which is out of range", element, node));
        }
        mesh_.corners.push_back(found->second);
      }
    }
  }

  WordReader file_;
  bool in_blocks_ = false;
  std::unordered_map<int, int> numbers_;       ///< Gmsh numbers its nodes as it likes.
  std::map<std::pair<int, int>, int> groups_;  ///< By an entity's dimension and number.
  geometry::CellMesh mesh_;
};

}  // namespace

MeshContents read_gmsh(const Path& path) { return {.cells = GmshReader(path).read()}; }

}  // namespace auricle::io
