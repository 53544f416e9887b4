#include "io/model/model_file.hpp"

#include <bit>

#include "io/json.hpp"
#include "io/model/check.hpp"

// The names of these structs' members are the stored format's keys. Renaming one breaks saved
// files.
#define AURICLE_STORED(Type, ...)                                              \
  void to_json(io::Json& nlohmann_json_j, const Type& nlohmann_json_t) {       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  void from_json(const io::Json& nlohmann_json_j, Type& nlohmann_json_t) {     \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

/// Floats are stored as their bytes.
template <>
struct nlohmann::adl_serializer<std::vector<float>> {
  static_assert(std::endian::native == std::endian::little);

  static void to_json(auricle::io::Json& json, const std::vector<float>& floats) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(floats.data());
    json = auricle::io::Json::binary({bytes, bytes + floats.size() * sizeof(float)});
  }

  static void from_json(const auricle::io::Json& json, std::vector<float>& floats) {
    const auto& bytes = json.get_binary();
    floats.resize(bytes.size() / sizeof(float));
    std::copy_n(bytes.data(), floats.size() * sizeof(float),
                reinterpret_cast<std::uint8_t*>(floats.data()));
  }
};

namespace auricle::geometry {

void to_json(io::Json& json, const Point& point) { json = {point[0], point[1], point[2]}; }
void from_json(const io::Json& json, Point& point) { point = {json.at(0), json.at(1), json.at(2)}; }

AURICLE_STORED(Mesh, nodes, corners, elements, fibres)

}  // namespace auricle::geometry

namespace auricle::pinn {

void to_json(io::Json& json, const Matrix& m) {
  std::vector<float> values;
  for (int row = 0; row < m.rows(); ++row) values.insert(values.end(), m[row], m[row] + m.cols());
  json = {{"rows", m.rows()}, {"cols", m.cols()}, {"values", values}};
}

void from_json(const io::Json& json, Matrix& m) {
  const auto values = json.at("values").get<std::vector<float>>();
  const int rows = json.at("rows");
  const int cols = json.at("cols");
  if (std::min(rows, cols) < 0 || std::ssize(values) != std::ptrdiff_t{rows} * cols) {
    throw std::length_error("a matrix does not have its stated size");
  }
  m = Matrix(rows, cols);
  for (std::ptrdiff_t row = 0; row < rows; ++row)
    std::copy_n(values.begin() + row * cols, cols, m[row]);
}

AURICLE_STORED(Affine, offset, scale)
AURICLE_STORED(Encoder, inputs, frequencies, cosines)
AURICLE_STORED(Network, encoder, layers, outputs)
AURICLE_STORED(Interval, begin, end)
AURICLE_STORED(Window, time, network)
AURICLE_STORED(Fibres, direction, across)
AURICLE_STORED(Box, axes, low, high, walled, fibres)
AURICLE_STORED(Shell, inner, outer)
AURICLE_STORED(Harmonics, values, laplacians)
AURICLE_STORED(SiteScales, sites, time, heights, rests)
AURICLE_STORED(Units, length, time, rest, peak, potential_unit, milliseconds, pixel_size,
               frame_interval)

void to_json(io::Json& json, const Domain& domain) {
  if (const auto* const chart = std::get_if<Chart>(&domain.shape)) {
    json = {
        {"mesh", chart->mesh()}, {"across", chart->across()}, {"harmonics", chart->harmonics()}};
  } else if (const auto* const shell = std::get_if<Shell>(&domain.shape)) {
    json["shell"] = *shell;
  } else {
    json["box"] = std::get<Box>(domain.shape);
  }
}

void from_json(const io::Json& json, Domain& domain) {
  if (json.contains("mesh")) {
    auto mesh = json["mesh"].get<geometry::Mesh>();
    auto harmonics = json.at("harmonics").get<Harmonics>();
    io::require_consistent(mesh, harmonics);
    domain.shape = Chart(std::move(mesh), json.at("across"), std::move(harmonics));
  } else if (json.contains("shell")) {
    domain.shape = json["shell"].get<Shell>();
  } else {
    domain.shape = json.at("box").get<Box>();
  }
}

AURICLE_STORED(Field, domain, windows)
AURICLE_STORED(Recording, dimension, sites, times, values)

AURICLE_STORED(Moments::Side, covariance, basis, inverse_basis)
AURICLE_STORED(Moments, mean, variance, sides, steps)
AURICLE_STORED(Learner, layers, moments, stratum_losses, losses)
AURICLE_STORED(Estimates, logs, moments)
AURICLE_STORED(Snapshot, learners, estimates)
AURICLE_STORED(Round, step, losses, estimates)
AURICLE_STORED(TrainingState, step, window, now, best, best_loss, recoveries, history, stop_reason)

}  // namespace auricle::pinn

namespace auricle::calibration {

AURICLE_STORED(Course::Start, frame, state)
AURICLE_STORED(Course, recording, reach, gain, starts)

}  // namespace auricle::calibration

namespace auricle::io {

AURICLE_STORED(Layout, axes, coordinates, times, length_unit, time_unit)
AURICLE_STORED(Calibrated, case_text, course)
AURICLE_STORED(Checkpoint, task, state)
AURICLE_STORED(SavedModel, field, site_dimension, gates, units)

namespace {

constexpr int kModelFormatVersion = 2;

/// Format 1 knew less of the recording's units. Only Aliev-Panfilov has the one gate w.
void upgrade_from_format_1(Json& content) {
  content.at("units").update(
      {{"potential_unit", ""},
       {"milliseconds", content.at("gates") == Json::array({"w"}) ? 12.9 : 1},
       {"pixel_size", Json::array()},
       {"frame_interval", Json::array()}});
}

bool is_whole(const pinn::SiteScales& scales) {
  const std::size_t sites = scales.sites.size();
  return scales.heights.size() == sites && scales.time.length() > 0 &&
         std::ranges::any_of(scales.heights, [](float height) { return !std::isnan(height); }) &&
         std::ranges::all_of(scales.sites,
                             [](const auto& site) { return std::isfinite(norm(site)); }) &&
         scales.rests.size() % sites == 0;
}

}  // namespace

void write_model(const Path& path, const SavedModel& model) {
  Json content = model;
  if (model.units.by_site) content["site_scales"] = *model.units.by_site;
  if (model.recorded) content["recorded"] = *model.recorded;
  if (model.checkpoint) content["checkpoint"] = *model.checkpoint;
  if (model.calibrated) content["calibrated"] = *model.calibrated;
  std::string bytes;
  Json::to_cbor(content, bytes);
  const Json envelope{{"format_version", kModelFormatVersion},
                      {"crc32", checksum_of(bytes)},
                      {"model", Json::binary({bytes.begin(), bytes.end()})}};
  bytes.clear();
  Json::to_cbor(envelope, bytes);
  write_file(path, bytes);
}

SavedModel read_model(const Path& path) {
  const auto damaged = [&] {
    return InputError(path.string(), "the model is damaged or cut short", "copy or fit it again");
  };
  try {
    const std::string file = read_file(path);
    require_shallow_cbor(file);
    const Json envelope = Json::from_cbor(file);
    require_format_version(envelope, kModelFormatVersion, path);
    const auto& stored = envelope.at("model").get_binary();
    const std::string bytes(stored.begin(), stored.end());
    if (envelope.at("crc32") != checksum_of(bytes)) throw damaged();
    require_shallow_cbor(bytes);
    Json content = Json::from_cbor(bytes);
    if (envelope.at("format_version") == 1) upgrade_from_format_1(content);
    auto model = content.get<SavedModel>();
    if (content.contains("site_scales") &&
        !is_whole(model.units.by_site.emplace(content["site_scales"].get<pinn::SiteScales>())))
      throw damaged();
    if (content.contains("checkpoint")) model.checkpoint = content["checkpoint"].get<Checkpoint>();
    if (content.contains("calibrated")) model.calibrated = content["calibrated"].get<Calibrated>();
    if (content.contains("recorded")) model.recorded = content["recorded"].get<Layout>();
    require_consistent(model);
    if (model.recorded) model.recorded->measure_axes();
    return model;
  } catch (const Json::exception&) {
    throw damaged();
  } catch (const std::length_error&) {
    throw damaged();
  }
}

}  // namespace auricle::io
