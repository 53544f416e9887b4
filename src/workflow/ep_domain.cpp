#include "workflow/ep_domain.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "geometry/cell_mesh.hpp"
#include "geometry/grid.hpp"
#include "io/mesh/mesh_file.hpp"

namespace auricle::workflow {
namespace {

constexpr std::size_t kMostChartNodes = 500'000;

void require_all_finite(std::span<const double> values, std::string_view option) {
  if (!std::ranges::all_of(values, [](double x) { return std::isfinite(x); })) {
    throw InputError(option, fmt::format("{} is not all finite", fmt::join(values, ",")));
  }
}

pinn::Fibres straight_fibres(const ProblemOptions& options, int dimension) {
  if (options.fibre.empty()) return {};
  require_all_finite(options.fibre, "--fibre");
  pinn::Fibres fibres{.direction = {}, .across = options.across};
  if (std::ssize(options.fibre) == dimension)
    std::ranges::copy(options.fibre, fibres.direction.begin());
  if (norm(fibres.direction) == 0) {
    throw InputError("--fibre", fmt::format("{} is not a direction in {} dimensions",
                                            fmt::join(options.fibre, ","), dimension));
  }
  return fibres;
}

pinn::Box stated_box(const std::vector<double>& limits, int dimension, const pinn::Units& units) {
  require_all_finite(limits, "--box");
  if (std::ssize(limits) != 2 * dimension) {
    throw InputError("--box",
                     fmt::format("there are {} numbers, but the recording has {} dimensions",
                                 limits.size(), dimension),
                     "give the least and the greatest value of each axis");
  }
  pinn::Box box{.axes = dimension};
  for (int axis = 0; axis < dimension; ++axis) {
    box.low[axis] = units.length * limits[2 * axis];
    box.high[axis] = units.length * limits[2 * axis + 1];
    if (box.low[axis] >= box.high[axis]) {
      throw InputError("--box", fmt::format("{} does not rise from {} to {}", "xyz"[axis],
                                            limits[2 * axis], limits[2 * axis + 1]));
    }
  }
  return box;
}

/// A grid's walls lie half a cell outside its outer samples. Scattered sites say nothing of walls.
pinn::Box implied_box(const LoadedRecording& file, const io::Path& path) {
  pinn::Box box{.axes = file.recording.dimension, .walled = file.layout.is_grid()};
  for (int axis = 0; axis < box.axes; ++axis) {
    std::vector<double> along = file.layout.coordinates[axis];
    std::ranges::sort(along);
    if (along.front() == along.back()) {
      throw InputError(path.string(), fmt::format("every site has the same {}", "xyz"[axis]),
                       "remove that array, or give the tissue's extent with --box");
    }
    const double margin = box.walled ? 0.5 : 0;
    box.low[axis] = file.units.length * std::lerp(along[0], along[1], -margin);
    box.high[axis] = file.units.length * std::lerp(along.back(), along.end()[-2], -margin);
  }
  return box;
}

pinn::Shell stated_shell(const std::vector<double>& radii, int dimension,
                         const pinn::Units& units) {
  require_all_finite(radii, "--shell");
  if (radii.size() != 2 || radii[0] < 0 || radii[0] >= radii[1]) {
    throw InputError("--shell", fmt::format("{} is not an inner and a larger outer radius",
                                            fmt::join(radii, ",")));
  }
  if (dimension != 3) throw InputError("--shell", "the recording's sites need x, y and z");
  return {units.length * radii[0], units.length * radii[1]};
}

/// The corner at the low end of the pixel that holds `site`.
geometry::Grid::Cell pixel_at(const geometry::Point& site, const geometry::Grid& corners,
                              std::string_view where) {
  geometry::Grid::Cell pixel{};
  for (int axis = 0; axis < corners.dimension; ++axis) {
    const double index = (site[axis] - corners.origin[axis]) / corners.spacing[axis] - 1;
    pixel[axis] = static_cast<int>(std::lround(index));
    if (std::abs(index - pixel[axis]) > 0.1) {
      throw InputError(where,
                       fmt::format("a mask needs even spacing, which {} lacks", "xyz"[axis]));
    }
  }
  return pixel;
}

/// One square or cube for each pixel of tissue.
geometry::Mesh masked_mesh(const pinn::Box& box, const LoadedRecording& file,
                           const io::Path& path) {
  const std::string where = path.string() + ": mask";
  if (!file.layout.is_grid() || box.axes == 1)
    throw InputError(where, "a mask needs a 2D or 3D grid");
  geometry::Grid corners{.dimension = box.axes};
  for (int axis = 0; axis < box.axes; ++axis) {
    const int pixels = static_cast<int>(file.layout.coordinates[axis].size());
    corners.cells[axis] = pixels + 1;
    corners.spacing[axis] = (box.high[axis] - box.low[axis]) / pixels;
    corners.origin[axis] = box.low[axis] - corners.spacing[axis] / 2;
  }
  geometry::CellMesh cells;
  for (std::size_t i = 0; i < corners.size(); ++i)
    cells.nodes.push_back(corners.centre(corners.cell(i)));
  for (std::size_t site = 0; site < file.mask.size(); ++site) {
    if (!(file.mask[site] > 0)) continue;
    const geometry::Grid::Cell pixel = pixel_at(file.recording.sites[site], corners, where);
    cells.kinds.push_back(box.axes == 2 ? geometry::CellKind::kQuadrilateral
                                        : geometry::CellKind::kHexahedron);
    for (int c = 0; c < 1 << box.axes; ++c) {
      cells.corners.push_back(
          corners.index({pixel[0] + (c + 1) / 2 % 2, pixel[1] + c / 2 % 2, pixel[2] + c / 4}));
    }
  }
  return geometry::split_into_simplices(std::move(cells), where);
}

pinn::Chart chart_of(geometry::Mesh mesh, const ProblemOptions& options, int dimension,
                     const io::Path& source) {
  if (mesh.nodes.size() > kMostChartNodes) {
    throw InputError(
        source.string(),
        fmt::format("{} nodes pass a fit's limit of {}", mesh.nodes.size(), kMostChartNodes),
        "use a coarser mesh: the fitted field is not bound to its resolution");
  }
  if (!options.fibre.empty()) {
    mesh.fibres.assign(mesh.element_count(), straight_fibres(options, dimension).direction);
  }
  return {mesh, options.across};
}

}  // namespace

pinn::Domain choose_domain(const ProblemOptions& options, const LoadedRecording& file,
                           std::optional<geometry::Mesh> mesh) {
  const int dimension = file.recording.dimension;
  if (std::isnan(options.across) || options.across <= 0 || options.across > 1) {
    throw InputError("--across",
                     fmt::format("{} is not a share above 0 and up to 1", options.across));
  }
  if (options.across != 1 && options.fibre.empty() && (!mesh || mesh->fibres.empty())) {
    throw InputError("--across", "there are no fibres", "give --fibre, or a mesh that has them");
  }
  if (mesh && options.across != 1 && options.fibre.empty()) {
    if (const auto fault = io::fibre_fault(*mesh)) {
      throw InputError(options.mesh.string(), *fault, "give real fibres, or leave out --across");
    }
  }
  if (mesh) return {chart_of(*std::move(mesh), options, dimension, options.mesh)};
  if (!options.shell.empty()) return {stated_shell(options.shell, dimension, file.units)};
  if (!file.mask.empty()) {
    const pinn::Box frame = implied_box(file, options.recording);
    return {chart_of(masked_mesh(frame, file, options.recording), options, dimension,
                     options.recording)};
  }
  pinn::Box box = options.box.empty() ? implied_box(file, options.recording)
                                      : stated_box(options.box, dimension, file.units);
  box.fibres = straight_fibres(options, dimension);
  return {box};
}

std::vector<std::optional<pinn::Place>> locate_sites(
    const pinn::Domain& domain, const pinn::Recording& recording,
    const std::function<bool(std::size_t site)>& may_be_outside, const io::Path& source) {
  std::vector<std::optional<pinn::Place>> places(recording.sites.size());
  parallel_for(places.size(),
               [&](std::size_t s) { places[s] = domain.locate(recording.sites[s]); });
  for (std::size_t site = 0; site < places.size(); ++site) {
    if (places[site] || may_be_outside(site)) continue;
    throw InputError(
        source.string(),
        fmt::format("site {}, at ({:g}) mm, is outside the tissue ({})", site + 1,
                    fmt::join(std::span(recording.sites[site]).first(recording.dimension), ", "),
                    domain.description()),
        "check the domain and the length unit");
  }
  return places;
}

}  // namespace auricle::workflow
