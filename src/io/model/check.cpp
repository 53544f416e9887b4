#include "io/model/check.hpp"

#include <algorithm>

namespace auricle::io {
namespace {

void require_of_model(bool holds) {
  if (!holds) throw std::length_error("the model's parts do not fit each other");
}

bool same_shape(const pinn::Matrix& a, const pinn::Matrix& b) {
  return a.rows() == b.rows() && a.cols() == b.cols();
}

bool is_tame(const geometry::Point& point) { return norm(point) < 1e30; }

void check_network(const pinn::Network& network, std::size_t inputs, std::size_t outputs) {
  const pinn::Encoder& encoder = network.encoder;
  const int waves = encoder.frequencies.cols();
  require_of_model(encoder.inputs.size() == inputs && network.outputs.size() == outputs);
  require_of_model(waves == 0 || encoder.frequencies.rows() == std::ssize(encoder.inputs));
  require_of_model(!encoder.cosines || waves % pinn::kLine == 0);
  int width = encoder.features();
  for (const pinn::Matrix& layer : network.layers) {
    require_of_model(layer.rows() == width + 1 && layer.cols() > 0);
    width = layer.cols();
  }
  require_of_model(!network.layers.empty() && width == std::ssize(network.outputs));
}

void check_field(const pinn::Field& field, std::size_t variables) {
  if (const auto* const box = std::get_if<pinn::Box>(&field.domain.shape)) {
    require_of_model(box->axes >= 1 && box->axes <= 3);
  }
  require_of_model(!field.windows.empty() && variables <= pinn::kMaxVariables);
  const pinn::Network& first = field.windows.front().network;
  for (const auto& [time, network] : field.windows) {
    check_network(network, field.domain.normalisation().size() + 1, variables);
    require_of_model(time.begin <= time.end &&
                     same_shape(network.encoder.frequencies, first.encoder.frequencies) &&
                     std::ranges::equal(network.layers, first.layers, same_shape));
  }
}

void check_moments(const pinn::Moments& moments, const pinn::Matrix& layer) {
  const pinn::Moments fresh = pinn::first_moments(layer);
  require_of_model(same_shape(moments.mean, fresh.mean) &&
                   same_shape(moments.variance, fresh.variance));
  require_of_model(std::ranges::equal(moments.sides, fresh.sides, [](const auto& a, const auto& b) {
    return same_shape(a.covariance, b.covariance) && same_shape(a.basis, b.basis) &&
           same_shape(a.inverse_basis, b.inverse_basis);
  }));
}

void check_training(const pinn::TrainingState& state, const pinn::Field& field) {
  const std::vector<pinn::Matrix>& layers = field.windows.front().network.layers;
  require_of_model(state.step >= 0 && state.window < field.windows.size());
  for (const pinn::Snapshot* snapshot : {&state.now, &state.best}) {
    require_of_model(snapshot->learners.size() == field.windows.size());
    for (const pinn::Learner& learner : snapshot->learners) {
      require_of_model(std::ranges::equal(learner.layers, layers, same_shape) &&
                       learner.moments.size() == layers.size());
      for (std::size_t l = 0; l < layers.size(); ++l) check_moments(learner.moments[l], layers[l]);
    }
  }
}

void check_course(const calibration::Course& course) {
  const pinn::Recording& recording = course.recording;
  const std::vector<double>& times = recording.times;
  require_of_model(!recording.values.empty() &&
                   recording.values.size() == times.size() * recording.sites.size() &&
                   std::ranges::all_of(recording.sites, is_tame));
  require_of_model(std::ranges::adjacent_find(times, std::not_fn(std::less{})) == times.end());
  require_of_model(!course.starts.empty() && course.starts.back().frame < times.size() &&
                   std::ranges::is_sorted(course.starts, {}, &calibration::Course::Start::frame));
}

void check_recorded(const Layout& layout, int dimension) {
  const auto is_axis = [](const std::vector<double>& values) {
    return !values.empty() &&
           std::ranges::all_of(values, [](double x) { return std::abs(x) < 1e30; });
  };
  const auto& [coordinates, times] = std::tie(layout.coordinates, layout.times);
  require_of_model(std::ssize(coordinates) == dimension &&
                   std::ranges::all_of(coordinates, is_axis));
  require_of_model(times.size() >= 2 && is_axis(times) &&
                   std::ranges::adjacent_find(times, std::greater_equal{}) == times.end());
  const bool scattered = layout.axes.find('s') != std::string::npos;
  require_of_model(std::ranges::is_permutation(
      layout.axes, (scattered ? "s" : std::string("xyz", dimension)) + 't'));
  for (const std::vector<double>& values : coordinates)
    require_of_model(!scattered || values.size() == coordinates.front().size());
}

}  // namespace

/// Walks the items' heads (RFC 8949, section 3). We write no tags and no open lengths.
void require_shallow_cbor(std::string_view bytes) {
  enum Major { kBytes = 2, kText, kArray, kMap, kTag };
  constexpr std::size_t kDeepest = 32;
  const auto take_byte = [&] {
    require_of_model(!bytes.empty());
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    return byte;
  };
  for (std::vector<std::size_t> items_left{1}; !items_left.empty();) {
    if (items_left.back()-- == 0) {
      items_left.pop_back();
      continue;
    }
    const int head = take_byte();
    const int major = head / 32;
    const int small = head % 32;
    require_of_model(small < 28 && major != kTag && items_left.size() <= kDeepest);
    std::size_t count = small < 24 ? small : 0;
    for (int i = 0; small >= 24 && i < 1 << (small - 24); ++i) count = 256 * count + take_byte();
    if (major < kBytes || major > kMap) continue;
    require_of_model(count <= bytes.size());
    if (major <= kText) bytes.remove_prefix(count);
    if (major >= kArray) items_left.push_back(major == kMap ? 2 * count : count);
  }
}

void require_consistent(const geometry::Mesh& mesh, const pinn::Harmonics& harmonics) {
  const auto is_node = [&](int node) { return node >= 0 && node < std::ssize(mesh.nodes); };
  require_of_model(mesh.corners == 3 || mesh.corners == 4);
  require_of_model(!mesh.elements.empty() && mesh.elements.size() % mesh.corners == 0 &&
                   std::ranges::all_of(mesh.elements, is_node) &&
                   std::ranges::all_of(mesh.nodes, is_tame));
  require_of_model(mesh.fibres.empty() || mesh.fibres.size() == mesh.element_count());
  require_of_model(harmonics.values.rows() == std::ssize(mesh.nodes) &&
                   same_shape(harmonics.values, harmonics.laplacians));
}

void require_consistent(const SavedModel& model) {
  require_of_model(model.site_dimension >= 1 && model.site_dimension <= 3);
  check_field(model.field, model.gates.size() + 1);
  if (model.recorded) check_recorded(*model.recorded, model.site_dimension);
  if (model.checkpoint) check_training(model.checkpoint->state, model.field);
  if (model.calibrated) check_course(model.calibrated->course);
}

}  // namespace auricle::io
