#include "simulation/plan.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "geometry/subdivision.hpp"
#include "simulation/coarseness.hpp"
#include "simulation/scheme.hpp"

namespace auricle::simulation {
namespace {

/// Of the tolerance. Spacing gets most, because it costs the most to shrink.
constexpr double kSpacingShare = 0.7;
/// Rounding errors grow as the square of the number of stages.
constexpr int kMostStages = 48;
constexpr double kMostSteps = 1e9;

/// The ways to refine a domain: into 1, 2, 3... parts.
struct Ladder {
  double coarsest;  ///< The effective spacing with one part.
  bool fourth_order = false;
  double default_budget = 3e6;
  std::function<double(double parts)> nodes;
  std::function<Tissue(int parts)> build;
};

Ladder ladder_of(const geometry::Grid& grid, const Case& setup) {
  const bool plain = is_plain(grid, setup.diffusion);
  const bool fourth_order = plain && !setup.solver.three_point;
  const auto cells = static_cast<double>(grid.size() - std::ranges::count(grid.mask, 0));
  return {
      .coarsest = effective_spacing(grid, setup.diffusion),
      .fourth_order = fourth_order,
      .default_budget = plain ? 4e7 : 4e6,
      .nodes = [cells, &grid](double parts) { return cells * std::pow(parts, grid.dimension); },
      .build = [&, fourth_order](
                   int parts) { return grid_tissue(grid, setup.diffusion, parts, fourth_order); }};
}

Ladder ladder_of(const geometry::Mesh& mesh, const Case& setup) {
  // In a large mesh, a node has two triangles or six tetrahedra to itself.
  const double per_element = mesh.corners == 3 ? 1.0 / 2 : 1.0 / 6;
  return {.coarsest = effective_spacing(mesh, setup.diffusion),
          .nodes =
              [&mesh, per_element](double parts) {
                const double inner = per_element * static_cast<double>(mesh.element_count());
                const double outer = std::max(static_cast<double>(mesh.nodes.size()) - inner, 0.0);
                return (inner * parts + outer) * std::pow(parts, mesh.dimension() - 1);
              },
          .build =
              [&](int parts) {
                return mesh_tissue(with_elements_in_rows(mesh), setup.diffusion, parts);
              }};
}

Ladder ladder_of(const geometry::Shell& shell, const Case& setup) {
  const double coarsest = shell_spacing(shell, 1);
  return {
      .coarsest = coarsest * slant_penalty(setup.diffusion),
      .nodes = [&, coarsest](double parts) { return shell_node_count(shell, coarsest / parts); },
      .build = [&, coarsest](
                   int parts) { return shell_tissue(shell, setup.diffusion, coarsest / parts); }};
}

class Planner {
 public:
  explicit Planner(const Case& setup)
      : setup_(setup),
        ladder_(std::visit([&](const auto& each) { return ladder_of(each, setup); }, setup.domain)),
        probe_(setup.model, ladder_.fourth_order),
        rates_(cell_rates(setup.model)),
        root_diffusion_(std::sqrt(setup.diffusion.slowest())),
        budget_(setup.solver.max_nodes.value_or(ladder_.default_budget)) {}

  [[nodiscard]] Discretisation discretise() const {
    const int parts = choose_parts();
    Tissue tissue = ladder_.build(parts);
    Plan plan{.refine = parts,
              .spacing = ladder_.coarsest / parts,
              .space_order = ladder_.fourth_order ? 4 : 2,
              .nodes = tissue.nodes,
              .decay = fastest_decay(tissue.laplacian) + rates_.stiffness,
              .rates = rates_};
    const double from_spacing = spacing_error(parts);
    plan.time_step = choose_step(plan.decay, from_spacing);
    if (probe_.speed()) {
      plan.wave_speed = *probe_.speed() * root_diffusion_;
      plan.speed_error = std::min(from_spacing + probe_.step_error(plan.time_step), 1.0);
    }
    return {plan, std::move(tissue)};
  }

 private:
  [[nodiscard]] double spacing_error(double parts) const {
    return probe_.speed() ? probe_.spacing_error(ladder_.coarsest / parts / root_diffusion_) : 0;
  }

  [[nodiscard]] double parts_needed() const {
    const double widest = probe_.speed()
                              ? probe_.widest_spacing(kSpacingShare * setup_.solver.tolerance)
                              : 1 / std::sqrt(rates_.stiffness);
    return std::max(std::ceil(ladder_.coarsest / (widest * root_diffusion_)), 1.0);
  }

  [[nodiscard]] int choose_parts() const {
    const double parts = setup_.solver.refine ? *setup_.solver.refine : parts_needed();
    if (ladder_.nodes(parts) <= budget_) return static_cast<int>(parts);
    int affordable = 0;
    while (ladder_.nodes(affordable + 1) <= budget_) ++affordable;
    std::string remedy = "raise solver.max_nodes, or use a smaller domain";
    if (affordable > 0) {
      remedy += fmt::format(" or a larger D, or set solver.refine = {}", affordable);
      if (probe_.speed()) {
        remedy += fmt::format(" and accept an error in wave speed of about {:.1f}%",
                              100 * spacing_error(affordable));
      }
    }
    const std::string aim = setup_.solver.refine
                                ? fmt::format("solver.refine = {}", parts)
                                : fmt::format("a wave speed within {:g}% (solver.tolerance)",
                                              100 * setup_.solver.tolerance);
    throw InputError(setup_.where,
                     fmt::format("{} needs about {:.3g} nodes, but the budget is {:.3g}", aim,
                                 ladder_.nodes(parts), budget_),
                     remedy);
  }

  [[nodiscard]] double accurate_step(double from_spacing) const {
    const double longest = std::min(0.4 / rates_.growth, 1.2 / rates_.stiffness);
    // Errors in speed can cancel while the upstroke's shape is still off, hence the floor.
    const double error = std::max(probe_.speed() ? probe_.step_error(longest) : 0, 0.004);
    const double tolerance = setup_.solver.tolerance;
    // Whoever fixes the grid wants that grid's own answer, so the step must add next to nothing.
    const double allowed = setup_.solver.refine ? 0.03 * tolerance : 0.9 * tolerance - from_spacing;
    return longest * std::sqrt(std::clamp(allowed / error, 1e-3, 1.0));
  }

  [[nodiscard]] double choose_step(double decay, double from_spacing) const {
    double step = setup_.solver.time_step ? *setup_.solver.time_step : accurate_step(from_spacing);
    step = std::min(step, stability_limit(kMostStages) / decay);
    if (const int stages = stages_needed(step * decay); stages > 2 && !setup_.solver.time_step) {
      const double shorter = 0.999 * stability_limit(stages - 1) / decay;
      if ((stages - 1) / shorter < stages / step) step = shorter;
    }
    if (!((setup_.end - setup_.start) / step <= kMostSteps)) {
      throw InputError(
          setup_.where,
          fmt::format("the run needs more than {:g} steps of {:.3g}", kMostSteps, step),
          "check the times, D, the parameters and the size of the smallest element");
    }
    return step;
  }

  const Case& setup_;
  Ladder ladder_;
  FrontProbe probe_;
  CellRates rates_;
  double root_diffusion_;
  double budget_;
};

}  // namespace

Discretisation discretise(const Case& setup) { return Planner(setup).discretise(); }

}  // namespace auricle::simulation
