#include "simulation/tips.hpp"

#include <algorithm>

namespace auricle::simulation {

using geometry::Point;

std::optional<geometry::Mesh> surface_of(const Domain& domain, const Diffusion& diffusion) {
  if (const auto* grid = std::get_if<geometry::Grid>(&domain); grid && grid->dimension == 2) {
    geometry::Grid live = *grid;
    live.mask.resize(live.size(), 1);
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (diffusion.at(live.regions, i, live.centre(live.cell(i))).across == 0) live.mask[i] = 0;
    }
    return triangulate_centres(live);
  }
  const auto* mesh = std::get_if<geometry::Mesh>(&domain);
  if (mesh == nullptr || mesh->corners != 3) return std::nullopt;
  geometry::Mesh live{.nodes = mesh->nodes};
  for (std::size_t i = 0; i < mesh->element_count(); ++i) {
    const auto conducts = [&](int node) {
      return diffusion.at(mesh->regions, i, mesh->nodes[node]).across > 0;
    };
    if (std::ranges::all_of(mesh->element(i), conducts)) {
      std::ranges::copy(mesh->element(i), std::back_inserter(live.elements));
    }
  }
  return live;
}

TipFinder::TipFinder(geometry::Mesh surface, double level, double wave_speed, double upstroke_time)
    : surface_(std::move(surface)),
      level_(level),
      delay_(4 * upstroke_time + 3 * typical_edge(surface_) / wave_speed) {}

void TipFinder::observe(double time, const std::vector<float>& potential) {
  if (history_.empty() || time >= history_.back().time + delay_ / 4) {
    history_.push_back({time, potential});
  }
  while (history_.size() > 1 && history_[1].time <= time - delay_) history_.pop_front();
}

std::vector<Tip> TipFinder::tips(const std::vector<float>& potential,
                                 const std::vector<float>& before) const {
  std::vector<Tip> tips;
  for (std::size_t triangle = 0; triangle < surface_.element_count(); ++triangle) {
    const std::span corners = surface_.element(triangle);
    const auto is_excited = [&](int corner) { return potential[corners[corner]] > level_; };
    if (is_excited(0) == is_excited(1) && is_excited(1) == is_excited(2)) continue;
    const auto above_level = [&](const std::vector<float>& values) {
      return Point{values[corners[0]] - level_, values[corners[1]] - level_,
                   values[corners[2]] - level_};
    };
    // The barycentric coordinates at which both are zero, but for a factor.
    const Point weights = cross(above_level(potential), above_level(before));
    const auto [lowest, highest] = std::ranges::minmax(weights);
    if (std::isnan(lowest) || (lowest <= 0 && highest >= 0)) continue;
    Point sum;
    for (int k = 0; k < 3; ++k) sum = sum + weights[k] * surface_.nodes[corners[k]];
    const double total = weights[0] + weights[1] + weights[2];
    tips.push_back({.position = 1 / total * sum, .chirality = total < 0 ? 1 : -1});
  }
  return tips;
}

std::vector<float> TipFinder::phases(const std::vector<float>& potential,
                                     const std::vector<float>& before) const {
  const auto level = static_cast<float>(level_);
  std::vector<float> phases(potential.size());
  std::ranges::transform(potential, before, phases.begin(), [&](float now, float then) {
    return std::atan2(then - level, now - level);
  });
  return phases;
}

}  // namespace auricle::simulation
