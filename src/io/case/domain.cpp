#include <algorithm>

#include "io/case/stimulus_file.hpp"
#include "io/case/tables.hpp"
#include "io/field/formats.hpp"
#include "io/mesh/mesh_file.hpp"

namespace auricle::io {
namespace {

constexpr int kMostSites = 100'000'000;

/// The arrays that a grid takes from a file.
void read_grid_arrays(const TomlValue& table, CaseInputs& inputs, geometry::Grid& grid) {
  if (!table.find("mask") && !table.find("regions") && !table.find("fibres")) {
    if (table.find("file")) table["file"].refuse("name its array as mask, regions or fibres");
    return;
  }
  const ArrayFile file(inputs.find(table["file"]));
  const auto array = [&](std::string_view key, std::size_t components) {
    if (!table.find(key)) return std::vector<float>{};
    const std::string name = table[key].text();
    return read_site_array(file, name, site_shape(grid), components);
  };
  for (const float value : array("mask", 1)) grid.mask.push_back(value > 0 ? 1 : 0);
  for (const float value : array("regions", 1)) {
    grid.regions.push_back(region_label(value, table["regions"].where()));
  }
  const std::vector<float> fibres = array("fibres", grid.dimension);
  if (!fibres.empty()) grid.fibres.resize(grid.size());
  for (std::size_t i = 0; i < fibres.size(); ++i) {
    grid.fibres[i % grid.size()][i / grid.size()] = fibres[i];
  }
}

void cut_hole(const TomlValue& table, geometry::Grid& grid) {
  table.allow_only({"box", "ball", "half_space"});
  const geometry::Shape shape = read_shape(table, table.one_of({"box", "ball", "half_space"}));
  grid.mask.resize(grid.size(), 1);
  bool touched = false;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (!contains(shape, grid.centre(grid.cell(i)))) continue;
    grid.mask[i] = 0;
    touched = true;
  }
  if (!touched) table.refuse("this hole covers no cell's centre");
}

geometry::Grid read_grid(const TomlValue& table, CaseInputs& inputs) {
  table.allow_only({"cells", "spacing", "origin", "file", "mask", "regions", "fibres", "hole"});
  const std::vector<TomlValue> cells = table["cells"].items(1, 3);
  const TomlValue spacing = table["spacing"];
  geometry::Grid grid{.dimension = static_cast<int>(cells.size())};
  double total = 1;
  for (std::size_t axis = 0; axis < cells.size(); ++axis) {
    total *= grid.cells[axis] = cells[axis].integer(1, kMostSites);
    grid.spacing[axis] =
        (spacing.is_list() ? spacing.items(cells.size(), cells.size())[axis] : spacing).positive();
  }
  if (total > kMostSites || total < 2) {
    table["cells"].refuse(fmt::format("{:g} cells are not from 2 to {}", total, kMostSites));
  }
  table.read("origin", grid.origin, &TomlValue::point);
  read_grid_arrays(table, inputs, grid);
  for (const TomlValue& hole : table.list("hole")) cut_hole(hole, grid);
  if (!grid.mask.empty() && std::ranges::count(grid.mask, 1) == 0) {
    table.refuse("the mask and holes leave no tissue");
  }
  return grid;
}

geometry::Mesh read_mesh_table(const TomlValue& table, CaseInputs& inputs) {
  table.allow_only({"file", "unit", "any_size", "fibres", "fibre_file", "regions"});
  MeshOptions options{.unit_option = "mesh.unit", .any_size_option = "mesh.any_size = true"};
  table.read("unit", options.unit, &TomlValue::name);
  table.read("any_size", options.any_size, &TomlValue::boolean);
  table.read("fibres", options.fibres, &TomlValue::text);
  table.read("regions", options.regions, &TomlValue::text);
  if (const auto name = table.find("fibre_file")) options.fibre_file = inputs.find(*name);
  const Path path = table["file"].file(inputs.folder);
  for (const Path& part : files_of_mesh(path)) inputs.paths.push_back(part);
  return read_mesh(path, options);
}

geometry::Shell read_shell(const TomlValue& table) {
  table.allow_only({"radii", "sites"});
  const std::vector<TomlValue> radii = table["radii"].items(2, 2);
  geometry::Shell shell{radii[0].positive(), radii[1].positive(), 10'000};
  if (shell.inner_radius >= shell.outer_radius) {
    table["radii"].refuse("the inner radius must come first, and be the smaller");
  }
  if (const auto sites = table.find("sites")) shell.site_count = sites->integer(1, 10'000'000);
  return shell;
}

}  // namespace

simulation::Domain read_domain(const TomlValue& document, CaseInputs& inputs) {
  const std::string_view kind = document.one_of({"grid", "mesh", "shell"});
  if (kind == "grid") return read_grid(document[kind], inputs);
  if (kind == "mesh") return read_mesh_table(document[kind], inputs);
  return read_shell(document[kind]);
}

std::vector<float> read_site_array(const ArrayFile& file, const std::string& name, Shape sites,
                                   std::size_t components) {
  Shape found = file.shape(name);
  sites.push_back(components);
  std::erase(found, 1);
  std::erase(sites, 1);
  if (found != sites) {
    throw InputError(file.where(name),
                     fmt::format("this is {}, but must be {}", fmt::join(file.shape(name), " x "),
                                 fmt::join(sites, " x ")));
  }
  return file.read<float>(name);
}

}  // namespace auricle::io
