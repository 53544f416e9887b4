#include "workflow/ep_recording.hpp"

#include <algorithm>

#include "core/ep_units.hpp"
#include "core/threads.hpp"
#include "io/recording/recording.hpp"
#include "io/recording/roles.hpp"

namespace auricle::workflow {
namespace {

void keep_time_range(const std::vector<double>& range, pinn::Recording& recording) {
  if (range.empty()) return;
  if (range.size() != 2 || !(range[0] < range[1])) {
    throw InputError("--time-range",
                     fmt::format("{} is not a first and a later time", fmt::join(range, ",")));
  }
  const double rounding = 1e-9 * recording.time().length();
  const auto first =
      std::ranges::lower_bound(recording.times, range[0] - rounding) - recording.times.begin();
  const auto last =
      std::ranges::upper_bound(recording.times, range[1] + rounding) - recording.times.begin();
  const auto keep = [&](auto& values, std::ptrdiff_t per_frame) {
    values.resize(last * per_frame);
    values.erase(values.begin(), values.begin() + first * per_frame);
  };
  keep(recording.times, 1);
  keep(recording.values, std::ssize(recording.sites));
}

void check_times(const std::vector<double>& times, const io::Path& path) {
  if (times.size() < 2) throw InputError(path.string(), "a fit needs at least two frames");
  // The network takes time as a float.
  constexpr double kMostFramesFromZero = 1e6;
  const double interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  if (std::abs(times.front()) > kMostFramesFromZero * interval) {
    throw InputError(path.string(),
                     fmt::format("t starts at {:g}, which is too far from 0 for steps of {:g}",
                                 times.front(), interval),
                     "count time from the start of the recording");
  }
}

std::vector<float> read_mask(const io::ArrayFile& file, const io::Layout& layout,
                             const RecordingOptions& options) {
  if (options.mask.empty()) return io::read_own_mask(file, layout);
  const io::ArrayFile own(options.mask);
  const auto& arrays = own.contents().arrays;
  const std::string name =
      arrays.size() == 1 ? arrays.begin()->first : io::ArrayRoles(own, {}).require("mask");
  return io::read_site_values(own, name, layout);
}

void drop_samples_outside(const std::vector<float>& mask, pinn::Recording& recording) {
  if (mask.empty()) return;
  parallel_for(recording.times.size(), [&](std::size_t frame) {
    float* const values = &recording.values[recording.index(frame, 0)];
    for (std::size_t s = 0; s < mask.size(); ++s) {
      const float value = values[s];  // Read in any case, so that the loop has no branch.
      values[s] = mask[s] > 0 ? value : pinn::kMissing;
    }
  });
}

pinn::Units units_of(const io::Layout& layout, const io::ReadingOptions& options,
                     const cells::CellModel& model) {
  pinn::Units units{.potential_unit = layout.potential_unit,
                    .milliseconds = model.milliseconds_per_time_unit,
                    .pixel_size = options.pixel_size};
  take_stated_units(layout, units);
  if (options.frame_rate || options.frame_interval)
    units.frame_interval = {layout.times[1] - layout.times[0]};
  return units;
}

}  // namespace

void take_stated_units(const io::Layout& layout, pinn::Units& units) {
  if (!layout.length_unit.empty())
    units.length = millimetres_per(layout.length_unit, "--length-unit");
  if (!layout.time_unit.empty())
    units.time = milliseconds_per(layout.time_unit, "--time-unit") / units.milliseconds;
}

geometry::Mesh read_recording_mesh(const io::Path& path, io::MeshOptions options,
                                   const std::string& length_unit) {
  options.any_size = !options.unit.empty();
  options.unit_option = "--mesh-unit";
  const bool is_opencarp = io::files_of_mesh(path).size() > 1;
  if (options.unit.empty() && !is_opencarp) options.unit = length_unit.empty() ? "mm" : length_unit;
  return io::read_mesh(path, options);
}

std::vector<geometry::Point> nodes_in_unit(const geometry::Mesh& mesh,
                                           const std::string& length_unit, pinn::Units units) {
  take_stated_units({.length_unit = length_unit}, units);
  return units.from_model(mesh.nodes);
}

void describe_layout(const io::Path& path, const io::Layout& layout, const Progress& progress) {
  const auto extent = [](char axis, const std::vector<double>& values, const std::string& unit) {
    const auto [low, high] = std::ranges::minmax(values);
    return fmt::format("; {} from {:g} to {:g}{}{}", axis, low, high, unit.empty() ? "" : " ",
                       unit);
  };
  std::string line = fmt::format("{}: {}", path.string(), layout.description());
  for (std::size_t axis = 0; axis < layout.coordinates.size(); ++axis)
    line += extent("xyz"[axis], layout.coordinates[axis], layout.length_unit);
  progress.note(line + extent('t', layout.times, layout.time_unit));
  for (const std::string& remark : layout.remarks) progress.note(remark);
}

LoadedRecording load_recording(const io::ArrayFile& file, const io::Layout& layout,
                               const RecordingOptions& options, const cells::CellModel& model,
                               const Progress& progress) {
  LoadedRecording loaded{layout, io::read_recording(file, layout)};
  pinn::Recording& recording = loaded.recording;
  keep_time_range(options.time_range, recording);
  check_times(recording.times, file.path());
  loaded.mask = read_mask(file, layout, options);
  drop_samples_outside(loaded.mask, recording);
  loaded.units = units_of(layout, options.reading, model);
  loaded.units.place_in_model(recording);
  convert_voltage(options.voltage, model, file.path().string(), recording, loaded.units, progress);
  return loaded;
}

io::Json recording_settings(const RecordingOptions& options) {
  const io::ReadingOptions& reading = options.reading;
  return {{"axes", reading.axes},
          {"variables", reading.variables},
          {"length_unit", reading.length_unit},
          {"time_unit", reading.time_unit},
          {"pixel_size", reading.pixel_size},
          {"frame_rate", io::or_null(reading.frame_rate)},
          {"frame_interval", io::or_null(reading.frame_interval)},
          {"time_range", options.time_range},
          {"voltage_range", options.voltage.range},
          {"voltage_unit", options.voltage.unit},
          {"normalise", options.voltage.normalise},
          {"drift", options.voltage.drift},
          {"polarity", options.voltage.polarity}};
}

}  // namespace auricle::workflow
