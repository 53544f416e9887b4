#include "report/sites.hpp"

#include <algorithm>

#include "geometry/nearest.hpp"
#include "pinn/signal/traces.hpp"
#include "report/thinning.hpp"

namespace auricle::report {
namespace {

using geometry::Point;

constexpr std::size_t kMostDots = 2000;
constexpr std::size_t kMostDotsOnLine = 300;
/// Fewer sites than this are dots, however evenly they lie.
constexpr std::size_t kFewestPainted = 200;

/// How many sites lie along each axis, if they are all the crossings of such lines.
std::optional<geometry::Grid::Cell> lattice_of(const std::vector<Point>& sites) {
  geometry::Grid lattice;
  std::vector<double> along(sites.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(sites, along.begin(), [&](const Point& site) { return site[axis]; });
    std::ranges::sort(along);
    lattice.cells[axis] = static_cast<int>(std::unique(along.begin(), along.end()) - along.begin());
  }
  return lattice.size() == sites.size() ? std::optional(lattice.cells) : std::nullopt;
}

std::vector<int> sampled_sites(const pinn::Recording& recording) {
  const std::vector<char> has_sample = pinn::sites_with_samples(recording);
  std::vector<int> sites;
  for (int s = 0; s < std::ssize(has_sample); ++s) {
    if (has_sample[s] != 0) sites.push_back(s);
  }
  return sites;
}

/// The usual distance from a site to the eighth nearest. A gap wider than that was not recorded.
double reach_of(const std::vector<Point>& sites, const geometry::NearestPoints& nearest) {
  std::vector<double> distances(101);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const Point& site = sites[i * sites.size() / distances.size()];
    distances[i] = norm(sites[nearest.around(site, 9).back()] - site);
  }
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

std::vector<int> painted_columns(const std::vector<Point>& sites, const Canvas& canvas) {
  const geometry::NearestPoints nearest(sites);
  std::vector<int> columns(canvas.points.size());
  std::vector<double> distances(columns.size());
  for (std::size_t point = 0; point < columns.size(); ++point) {
    columns[point] = nearest.nearest(canvas.points[point]);
    distances[point] = norm(sites[columns[point]] - canvas.points[point]);
  }
  // All the sites may lie at some depth below the surface.
  const double farthest = std::ranges::min(distances) + reach_of(sites, nearest);
  for (std::size_t point = 0; point < columns.size(); ++point) {
    if (distances[point] > farthest || !canvas.is_tissue(point)) columns[point] = -1;
  }
  return columns;
}

}  // namespace

Canvas canvas_of(const pinn::Problem& problem) {
  const auto& shape = problem.domain.shape;
  if (const auto* const shell = std::get_if<pinn::Shell>(&shape)) {
    return canvas_of(geometry::Shell{shell->inner, shell->outer, 1});
  }
  const auto lattice = lattice_of(problem.recording.sites);
  if (const auto* const chart = std::get_if<pinn::Chart>(&shape))
    return canvas_of(chart->mesh(), lattice);
  const auto& box = std::get<pinn::Box>(shape);
  return canvas_of(picture_grid({box.low, box.high}, box.axes, lattice));
}

ShownSites shown_sites(const pinn::Recording& recording, const Canvas& canvas) {
  const std::vector<int> sampled = sampled_sites(recording);
  const bool fills_lattice =
      4 * sampled.size() >= recording.sites.size() && lattice_of(recording.sites);
  const bool is_even = fills_lattice || sampled.size() >= canvas.points.size();
  if (!canvas.is_line() && sampled.size() > (is_even ? kFewestPainted : kMostDots)) {
    ShownSites shown{true, painted_columns(recording.sites, canvas)};
    std::vector<int> sorted = shown.columns;
    std::ranges::sort(sorted);
    std::ranges::set_intersection(sampled, sorted, std::back_inserter(shown.sampled));
    if (shown.sampled.size() >= kFewestPainted / 2) return shown;
  }
  const std::vector<int> dots =
      spread_among(recording.sites, sampled, canvas.is_line() ? kMostDotsOnLine : kMostDots);
  return {false, dots, dots};
}

std::vector<Point> marks_for(std::vector<Point> sites, const Canvas& canvas) {
  if (!canvas.solid) return sites;
  const geometry::NearestPoints surface(canvas.points);
  for (Point& site : sites) site = canvas.points[surface.nearest(site)];
  return sites;
}

}  // namespace auricle::report
