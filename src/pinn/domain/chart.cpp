#include "pinn/domain/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "geometry/finite_elements.hpp"
#include "geometry/shape.hpp"
#include "pinn/kernel/jet.hpp"

namespace auricle::pinn {
namespace {

/// With time, they fill one line. More do worse: a coarse mesh gets the higher ones wrong.
constexpr int kHarmonics = 15;

/// Zero where there is none.
Point fibre_of(const geometry::Mesh& mesh, std::size_t element) {
  if (mesh.fibres.empty()) return {};
  return normalised(geometry::tangent_part(mesh, element, mesh.fibres[element]));
}

/// Directions in the element whose outer products sum to its diffusion tensor.
std::array<Point, 3> diffusion_frame(const geometry::Mesh& mesh, std::size_t element,
                                     double across) {
  const auto corners = mesh.element(element);
  const Point edge = mesh.nodes[corners[1]] - mesh.nodes[corners[0]];
  const Point normal = normalised(cross(edge, mesh.nodes[corners[2]] - mesh.nodes[corners[0]]));
  const geometry::Tensor root =
      geometry::fibre_tensor(fibre_of(mesh, element), 1, std::sqrt(across));
  return {root * normalised(edge), root * cross(normal, normalised(edge)), root * normal};
}

Harmonics harmonics_of(const geometry::Mesh& mesh, double across) {
  const auto diffusion = [&](std::size_t element) {
    return geometry::fibre_tensor(fibre_of(mesh, element), 1, across);
  };
  return mesh_harmonics(mesh, diffusion, kHarmonics);
}

}  // namespace

Chart::Chart(const geometry::Mesh& mesh, double across)
    : Chart(mesh, across, harmonics_of(mesh, across)) {}

Chart::Chart(geometry::Mesh mesh, double across, Harmonics harmonics)
    : mesh_(std::move(mesh)),
      across_(across),
      harmonics_(std::move(harmonics)),
      nodes_(mesh_.nodes),
      elements_at_(mesh_),
      slopes_(mesh_.element_count()) {
  std::vector<Point> centroids(mesh_.element_count());
  for (std::size_t e = 0; e < centroids.size(); ++e) centroids[e] = geometry::centroid(mesh_, e);
  order_ = spatial_order(centroids);
  double measure = 0;
  for (const std::uint32_t e : order_) {
    const geometry::ElementShape shape = geometry::element_shape(mesh_, e);
    cumulative_.push_back(measure += shape.measure);
    const auto frame = diffusion_frame(mesh_, e, across_);
    for (int direction = 0; direction < dimension(); ++direction) {
      for (int c = 0; c < mesh_.corners; ++c) {
        slopes_[e][direction][c] = dot(frame[direction], shape.gradients[c]);
      }
    }
  }
}

/// Each harmonic has a mean square slope of 1. Together they get that of a box of the same size.
std::vector<Affine> Chart::normalisation() const {
  const int count = harmonics_.values.cols();
  const geometry::Box box = geometry::bounds(mesh_.nodes);
  const double radius = std::ranges::max(box.high - box.low) / 2;
  const double scale = std::sqrt(static_cast<double>(dimension()) / count) / radius;
  return std::vector<Affine>(count, {.scale = static_cast<float>(scale)});
}

std::string Chart::description() const {
  const geometry::Box box = geometry::bounds(mesh_.nodes);
  const Point size = box.high - box.low;
  return fmt::format("{} {}, {:.3g} x {:.3g} x {:.3g} mm, no-flux walls", mesh_.element_count(),
                     dimension() == 2 ? "triangles" : "tetrahedra", size[0], size[1], size[2]);
}

/// An electrode sits a little off the mesh, so anything within two edges' length counts as on it.
std::optional<Place> Chart::locate(const Point& position) const {
  std::optional<Place> best;
  double least = std::numeric_limits<double>::infinity();
  for (const int node : nodes_.around(position, 8)) {
    for (const int element : elements_at_[node]) {
      const Place place = place_near(element, position);
      const double distance = norm(place.position - position);
      if (distance >= least) continue;
      least = distance;
      best = place;
    }
    if (least == 0) break;
  }
  if (best && least * least > 4 * geometry::mean_square_edge(mesh_, best->element)) return {};
  return best;
}

Place Chart::draw(std::size_t patch, Random& random) const {
  const double measure = cumulative_.back() * (patch + random.uniform()) / kPatches;
  const auto found = std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, measure);
  // Exponential draws over their sum are uniform in a simplex.
  Shares shares{};
  for (int c = 0; c < mesh_.corners; ++c) shares[c] = -std::log(random.uniform(1e-9, 1 - 1e-9));
  return place_at(order_[found - cumulative_.begin()], shares);
}

void Chart::write(const Place& place, JetRows rows) const {
  blend(harmonics_.values, place.element, place.shares, rows[kValueChannel]);
  if (rows.channels == 1) return;
  for (int direction = 0; direction < dimension(); ++direction) {
    blend(harmonics_.values, place.element, slopes_[place.element][direction],
          rows[kFirstSpaceChannel + direction]);
  }
  blend(harmonics_.laplacians, place.element, place.shares, rows[rows.channels - 1]);
}

/// The shares need not sum to 1.
Place Chart::place_at(std::uint32_t element, const Shares& shares) const {
  const float total = std::accumulate(shares.begin(), shares.end(), 0.0F);
  Place place{.element = element};
  for (int c = 0; c < mesh_.corners; ++c) {
    place.shares[c] = shares[c] / total;
    place.position = place.position + place.shares[c] * mesh_.nodes[mesh_.element(element)[c]];
  }
  return place;
}

Place Chart::place_near(std::uint32_t element, const Point& position) const {
  const geometry::Barycentric signed_shares = geometry::barycentric(mesh_, element, position);
  Shares shares{};
  for (int c = 0; c < mesh_.corners; ++c) shares[c] = std::max(0.0, signed_shares[c]);
  return place_at(element, shares);
}

void Chart::blend(const Matrix& nodal, std::uint32_t element, const Shares& shares,
                  float* row) const {
  for (int c = 0; c < mesh_.corners; ++c) {
    const float* const at_node = nodal[mesh_.element(element)[c]];
    const float share = shares[c];
    for (int k = 0; k < nodal.stride(); ++k) row[k] += share * at_node[k];
  }
}

}  // namespace auricle::pinn
