#include <algorithm>
#include <set>

#include "core/ep_units.hpp"
#include "core/error.hpp"
#include "geometry/shape.hpp"
#include "io/mesh/formats.hpp"
#include "io/text.hpp"
#include "workflow/inspect_kinds.hpp"

namespace auricle::workflow {
namespace {

void add_cells(const geometry::CellMesh& cells, Inspection& found) {
  constexpr std::array kNames{"points and lines", "triangles", "quadrilaterals", "tetrahedra",
                              "pyramids",         "prisms",    "hexahedra"};
  io::Json counts = io::Json::object();
  std::string line = fmt::format("{} nodes", cells.nodes.size());
  for (std::size_t kind = kNames.size(); kind-- > 0;) {
    const auto count = std::ranges::count(cells.kinds, static_cast<geometry::CellKind>(kind));
    if (count == 0) continue;
    counts[kNames[kind]] = count;
    line += fmt::format(", {} {}{}", count, kNames[kind], kind == 0 ? " (not used)" : "");
  }
  found.add({{"nodes", cells.nodes.size()}, {"elements", counts}}, line);
}

void add_mesh_arrays(const std::vector<io::MeshArray>& arrays, Inspection& found) {
  io::Json listed = io::Json::array();
  std::string text;
  for (const auto& [name, on_cells, components, values] : arrays) {
    double low = NAN;
    double high = NAN;
    for (const double value : values) {
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
    const auto missing = std::ranges::count_if(values, [](double x) { return std::isnan(x); });
    const char* const place = on_cells ? "elements" : "nodes";
    listed.push_back({{"name", name},
                      {"on", place},
                      {"components", components},
                      {"range", {low, high}},
                      {"missing", missing}});
    text += fmt::format("\n    {}: {} on {}, from {:.4g} to {:.4g}{}", io::excerpt(name),
                        components == 1 ? "scalars" : "vectors", place, low, high,
                        missing > 0 ? fmt::format(", {} NaN", missing) : "");
  }
  found.add({{"arrays", listed}}, "Arrays:" + (text.empty() ? " none" : text));
}

/// Returns whether the unit is known and gives a likely size.
bool add_extent(const std::vector<geometry::Point>& nodes, const std::string& unit,
                Inspection& found) {
  const geometry::Box box = geometry::bounds(nodes);
  const geometry::Point sides = box.high - box.low;
  const double extent = std::ranges::max(sides);
  const std::vector<std::string_view> units = io::plausible_units(extent);
  found.add({{"low", box.low},
             {"high", box.high},
             {"unit", unit.empty() ? io::Json() : io::Json(unit)},
             {"plausible_units", units}},
            fmt::format("Extent: {:.5g} {}", fmt::join(sides, " x "),
                        unit.empty() ? "in a unit that the file does not state" : unit));
  const auto size_in = [&](std::string_view each) {
    return extent * millimetres_per(each, "--mesh-unit");
  };
  if (!unit.empty() && std::ranges::count(units, size_in(unit), size_in) > 0) return true;
  const std::string_view shown = units.empty() ? "mm" : units.front();
  found.need(fmt::format(
      "{}, as --mesh-unit or mesh.unit. Read in {}, the mesh is {:.4g} mm across; {}",
      unit.empty() ? "the length unit" : "another length unit than " + unit, shown, size_in(shown),
      units.empty() ? "no unit suits a heart, so scale it, or set mesh.any_size in a case"
                    : fmt::format("{} suits a heart", fmt::join(units, " or "))));
  return false;
}

void add_tissue(const geometry::Mesh& mesh, Inspection& found) {
  const std::set<int> labels(mesh.regions.begin(), mesh.regions.end());
  const bool has_fibres = !mesh.fibres.empty();
  found.add(
      {{"dimension", mesh.dimension()}, {"fibres", has_fibres}, {"regions", labels}},
      fmt::format(
          "Tissue: a {} with{} fibres{}", mesh.corners == 3 ? "surface" : "volume",
          has_fibres ? "" : "out",
          labels.empty() ? "" : io::excerpt(fmt::format("; regions {}", fmt::join(labels, ", ")))));
  if (const auto fault = io::fibre_fault(mesh)) {
    found.warn(*fault + ", so the fibres cannot be used, and diffusion must be isotropic");
  } else if (has_fibres &&
             std::ranges::count(mesh.fibres, mesh.fibres[0]) == std::ssize(mesh.fibres)) {
    found.warn(fmt::format("every fibre is ({:g}), which may be a placeholder",
                           fmt::join(mesh.fibres[0], ", ")));
  }
  std::vector<bool> used(mesh.nodes.size());
  for (const int node : mesh.elements) used[node] = true;
  if (const auto unused = std::count(used.begin(), used.end(), false); unused > 0) {
    found.warn(fmt::format("{} nodes belong to no element, and are recorded as NaN", unused));
  }
}

}  // namespace

Outcome inspect_mesh(const io::Path& file, const io::MeshOptions& options) {
  io::MeshContents contents = io::read_mesh_contents(file);
  if (contents.cells.nodes.empty()) throw InputError(file.string(), "there are no nodes");
  Inspection found(file, "mesh");
  add_cells(contents.cells, found);
  add_mesh_arrays(contents.arrays, found);
  io::MeshOptions checking = options;
  checking.any_size = true;
  if (!add_extent(contents.cells.nodes, io::mesh_unit(file, options), found)) {
    checking.unit = "mm";  // The other checks hold in any unit.
  }
  const std::vector<geometry::CellKind>& kinds = contents.cells.kinds;
  if (std::ranges::count(kinds, geometry::CellKind::kIgnored) == std::ssize(kinds)) {
    found.need(
        "elements. These points can only give fibres to another mesh, as --fibre-file or "
        "mesh.fibre_file");
    return std::move(found).finish("");
  }
  try {
    add_tissue(io::mesh_of(std::move(contents), file, checking), found);
  } catch (const InputError& fault) {
    found.need(fault.what());
  }
  return std::move(found).finish("Ready for a case's [mesh], or for ep fit --mesh.");
}

}  // namespace auricle::workflow
