#include "io/case/case_writer.hpp"

#include <fmt/format.h>

#include "io/case/stimulus_file.hpp"
#include "io/field/formats.hpp"
#include "io/mesh/formats.hpp"

namespace auricle::io {
namespace {

std::string toml_list(const auto& values) { return fmt::format("[{}]", fmt::join(values, ", ")); }

std::string domain_table(const geometry::Grid& grid, const Path& /*folder*/) {
  const auto axes = [&](const auto& all) {
    return toml_list(std::span(all.data(), grid.dimension));
  };
  return fmt::format("[grid]\ncells = {}\nspacing = {}\norigin = {}\n", axes(grid.cells),
                     axes(grid.spacing), axes(grid.origin));
}

std::string domain_table(const geometry::Mesh& mesh, const Path& folder) {
  write_opencarp(folder / "tissue", mesh);
  return "[mesh]\nfile = \"tissue.pts\"\nany_size = true\n";
}

std::string domain_table(const geometry::Shell& shell, const Path& /*folder*/) {
  return fmt::format("[shell]\nradii = [{}, {}]\nsites = {}\n", shell.inner_radius,
                     shell.outer_radius, shell.site_count);
}

std::string diffusion_table(const simulation::Case& setup, const Path& folder) {
  const simulation::Diffusion& diffusion = setup.diffusion;
  const auto [along, across] = diffusion.base;
  std::string text = along == across
                         ? fmt::format("[diffusion]\nD = {}\n", along)
                         : fmt::format("[diffusion]\nalong = {}\nacross = {}\n", along, across);
  if (along != across && diffusion.fibre) {
    text += fmt::format("fibre = {}\n", toml_list(*diffusion.fibre));
  }
  if (diffusion.map.empty()) return text;

  const Shape shape = site_shape(setup.domain);
  std::vector<float> values = diffusion.map;
  for (float& value : values) value *= along;
  std::vector<OutputArray> arrays{{"factor", std::span(diffusion.map), shape},
                                  {"D", std::span<const float>(values), shape}};
  std::array<std::vector<double>, 3> coordinates;
  const std::vector<geometry::Point> sites = simulation::sites_of(setup.domain);
  for (int axis = 0; axis < 3; ++axis) {
    for (const geometry::Point& site : sites) coordinates[axis].push_back(site[axis]);
    arrays.push_back({{"xyz"[axis]}, std::span<const double>(coordinates[axis]), shape});
  }
  write_mat(folder / "map.mat", arrays);
  return text + "file = \"map.mat\"\nmap = \"factor\"\n";
}

std::string place_line(const geometry::Box& box) {
  std::vector<std::string> ranges;
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(box.low[axis])) continue;
    ranges.push_back(fmt::format("{} = [{}, {}]", "xyz"[axis], box.low[axis], box.high[axis]));
  }
  return fmt::format("box = {{ {} }}\n", fmt::join(ranges, ", "));
}

std::string place_line(const geometry::Ball& ball) {
  return fmt::format("ball = {{ centre = {}, radius = {} }}\n", toml_list(ball.centre),
                     ball.radius);
}

std::string place_line(const geometry::HalfSpace& half) {
  return fmt::format("half_space = {{ point = {}, normal = {} }}\n", toml_list(half.point),
                     toml_list(half.normal));
}

std::string stimulus_table(const geometry::Stimulus& stimulus) {
  std::string text = fmt::format("\n[[stimulus]]\nkind = \"{}\"\nvalue = {}\nstart = {}\n",
                                 kStimulusKinds[static_cast<int>(stimulus.kind)], stimulus.value,
                                 stimulus.onsets.front());
  std::vector<double> intervals;
  for (std::size_t i = 1; i < stimulus.onsets.size(); ++i) {
    intervals.push_back(std::max(stimulus.onsets[i] - stimulus.onsets[i - 1], stimulus.duration));
  }
  if (!intervals.empty()) text += fmt::format("extra = {}\n", toml_list(intervals));
  if (stimulus.duration > 0) text += fmt::format("duration = {}\n", stimulus.duration);
  for (const auto& [name, value] : stimulus.gates) {
    text += fmt::format("gates.{} = {}\n", name, value);
  }
  if (const auto* nodes = std::get_if<geometry::NodeList>(&stimulus.place)) {
    return text + fmt::format("nodes = {}\n", toml_list(*nodes));
  }
  return text + std::visit([](const auto& shape) { return place_line(shape); },
                           std::get<geometry::Shape>(stimulus.place));
}

}  // namespace

std::string write_tissue_tables(const simulation::Case& setup, const Path& folder) {
  const cells::CellModel& model = setup.model;
  std::string text = fmt::format(
      "format_version = 1\n\n[model]\nname = \"{}\"\n\n[model.parameters]\n", model.name);
  for (std::size_t p = 0; p < model.values.size(); ++p) {
    text += fmt::format("{} = {}\n", model.parameters[p].name, model.values[p]);
  }
  text +=
      "\n" + std::visit([&](const auto& each) { return domain_table(each, folder); }, setup.domain);
  text += "\n" + diffusion_table(setup, folder) + "\n[solver]\n";
  if (setup.solver.refine) text += fmt::format("refine = {}\n", *setup.solver.refine);
  if (setup.solver.time_step) text += fmt::format("time_step = {}\n", *setup.solver.time_step);
  if (setup.solver.three_point) text += "stencil = \"three-point\"\n";
  return text;
}

std::string stimulus_tables(const simulation::Case& setup) {
  std::string text;
  for (const geometry::Stimulus& stimulus : setup.stimuli) text += stimulus_table(stimulus);
  return text;
}

}  // namespace auricle::io
