#include "workflow/case_description.hpp"

#include <fmt/format.h>

namespace auricle::workflow {
namespace {

std::string domain_text(const geometry::Grid& grid) {
  return fmt::format("{} cells of {:g} mm{}",
                     fmt::join(std::span(grid.cells).first(grid.dimension), " x "),
                     fmt::join(std::span(grid.spacing).first(grid.dimension), " x "),
                     grid.mask.empty() ? "" : ", masked");
}

std::string domain_text(const geometry::Mesh& mesh) {
  const geometry::Box box = geometry::bounds(mesh.nodes);
  return fmt::format("{} nodes and {} {}, from ({:.4g}) to ({:.4g}) mm, with{} fibres",
                     mesh.nodes.size(), mesh.element_count(),
                     mesh.corners == 3 ? "triangles" : "tetrahedra", fmt::join(box.low, ", "),
                     fmt::join(box.high, ", "), mesh.fibres.empty() ? "out" : "");
}

std::string domain_text(const geometry::Shell& shell) {
  return fmt::format("a shell of radii {:g} and {:g} mm, with {} sites", shell.inner_radius,
                     shell.outer_radius, shell.site_count);
}

}  // namespace

io::Json parameter_values(const simulation::Case& setup) {
  const auto [along, across] = setup.diffusion.base;
  io::Json values =
      along == across ? io::Json{{"D", along}} : io::Json{{"D_along", along}, {"D_across", across}};
  for (std::size_t i = 0; i < setup.model.values.size(); ++i) {
    values[std::string(setup.model.parameters[i].name)] = setup.model.values[i];
  }
  return values;
}

void describe_case(const simulation::Case& setup, const Progress& progress) {
  progress.note(fmt::format(
      "Tissue: {} on {}", setup.model.name,
      std::visit([](const auto& domain) { return domain_text(domain); }, setup.domain)));
  progress.note(
      fmt::format("Time: {:g} to {:g} in units of {:g} ms; {} frames from {:g}, every {:g}",
                  setup.start, setup.end, setup.model.milliseconds_per_time_unit,
                  frame_count(setup), setup.output.start, setup.output.interval));
}

}  // namespace auricle::workflow
