#include <algorithm>
#include <climits>
#include <set>

#include "io/case/stimulus_file.hpp"
#include "io/case/tables.hpp"
#include "io/field/formats.hpp"
#include "io/mesh/mesh_file.hpp"

namespace auricle::io {
namespace {

using simulation::Diffusivity;

Diffusivity read_diffusivity(const TomlValue& table, double (TomlValue::*isotropic)() const) {
  if (table.find("D") && table.find("across")) table.refuse("give D, or along and across");
  if (table.one_of({"D", "along"}) == "along") {
    return {table["along"].positive(), table["across"].positive()};
  }
  const double value = (table["D"].*isotropic)();
  return {value, value};
}

int read_label(const TomlValue& value, const simulation::Domain& domain) {
  std::set<int> labels;
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { each.regions; }) {
          labels.insert(each.regions.begin(), each.regions.end());
        }
      },
      domain);
  const int label = value.integer(INT_MIN, INT_MAX);
  if (labels.empty()) value.refuse("the domain has no regions", "name their array as 'regions'");
  if (!labels.contains(label)) {
    value.refuse(fmt::format("there is no region {}", label),
                 fmt::format("the domain has {}", fmt::join(labels, ", ")));
  }
  return label;
}

/// Where a shape may touch the tissue: at the sites, or in the middle of an element.
bool touches(const geometry::Shape& shape, const simulation::Domain& domain) {
  const auto inside = [&](const geometry::Point& point) { return contains(shape, point); };
  const auto* mesh = std::get_if<geometry::Mesh>(&domain);
  for (std::size_t i = 0; mesh != nullptr && i < mesh->element_count(); ++i) {
    if (inside(centroid(*mesh, i))) return true;
  }
  if (const auto* grid = std::get_if<geometry::Grid>(&domain)) {
    for (std::size_t i = 0; i < grid->size(); ++i) {
      if (inside(grid->centre(grid->cell(i)))) return true;
    }
    return false;
  }
  return std::ranges::any_of(simulation::sites_of(domain), inside);
}

simulation::Diffusion::Region read_region(const TomlValue& table,
                                          const simulation::Domain& domain) {
  table.allow_only({"label", "box", "ball", "half_space", "D", "along", "across"});
  const Diffusivity diffusivity = read_diffusivity(table, &TomlValue::non_negative);
  const std::string_view key = table.one_of({"label", "box", "ball", "half_space"});
  if (key == "label") return {read_label(table[key], domain), diffusivity};
  const geometry::Shape shape = read_shape(table, key);
  if (!touches(shape, domain)) table.refuse("this region touches no site of the domain");
  return {shape, diffusivity};
}

void require_directions(const geometry::Grid& grid, const TomlValue& table) {
  for (std::size_t i = 0; i < grid.fibres.size(); ++i) {
    const double length = norm(grid.fibres[i]);
    if (!grid.is_tissue(grid.cell(i)) || (length > 0 && std::isfinite(length))) continue;
    table.refuse(fmt::format("the fibre of cell {} (counting from 0) has no direction", i));
  }
}

void require_directions(const geometry::Mesh& mesh, const TomlValue& table) {
  if (const auto fault = fibre_fault(mesh)) table.refuse(*fault, "give real fibres, or one D");
}

/// `fibre` replaces the domain's own.
void require_fibres(const TomlValue& table, bool has_fibre, simulation::Domain& domain) {
  bool found = has_fibre;
  std::visit(
      [&](auto& each) {
        if constexpr (requires { each.fibres; }) {
          if (has_fibre) each.fibres.clear();
          found = found || !each.fibres.empty();
          require_directions(each, table);
        }
      },
      domain);
  if (!found) {
    table.refuse("along and across differ, but there are no fibres",
                 "give diffusion.fibre, or name the domain's array as 'fibres'");
  }
}

std::vector<float> read_map(const TomlValue& table, CaseInputs& inputs,
                            const simulation::Domain& domain) {
  const ArrayFile file(inputs.find(table["file"]));
  const std::string name = table["map"].text();
  std::vector<float> map = read_site_array(file, name, site_shape(domain));
  for (const float factor : map) {
    if (factor > 0 && std::isfinite(factor)) continue;
    throw InputError(file.where(name),
                     fmt::format("a factor is {}, but must be finite and positive", factor),
                     "give scar that does not conduct as a region");
  }
  return map;
}

}  // namespace

void read_diffusion(const TomlValue& document, CaseInputs& inputs, simulation::Case& setup) {
  simulation::Diffusion& diffusion = setup.diffusion;
  diffusion.base = {setup.model.default_diffusion, setup.model.default_diffusion};
  const auto table = document.find("diffusion");
  if (table) {
    table->allow_only({"D", "along", "across", "fibre", "file", "map"});
    if (table->find("file") || table->find("map"))
      diffusion.map = read_map(*table, inputs, setup.domain);
    diffusion.base = read_diffusivity(*table, &TomlValue::positive);
    if (const auto fibre = table->find("fibre")) diffusion.fibre = read_direction(*fibre);
  }
  for (const TomlValue& region : document.list("region")) {
    diffusion.regions.push_back(read_region(region, setup.domain));
  }
  if (diffusion.anisotropy() > 1) {
    require_fibres(table.value_or(document), diffusion.fibre.has_value(), setup.domain);
  }
}

}  // namespace auricle::io
