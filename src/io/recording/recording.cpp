#include "io/recording/recording.hpp"

#include <algorithm>
#include <cmath>

namespace auricle::io {

bool is_recording(const Path& path) {
  const std::string_view format = array_format_of(path);
  return format == "table" ? has_sample_columns(path) : !format.empty();
}

std::vector<float> read_finite_or_missing(const ArrayFile& file, const std::string& name,
                                          const Shape& steps) {
  std::vector<float> values = file.read<float>(name, steps);
  const auto is_infinite = [](float value) { return std::isinf(value); };
  const auto [low, high] = file.range(name);
  if (!is_infinite(low) && !is_infinite(high)) return values;
  const std::size_t at = std::ranges::find_if(values, is_infinite) - values.begin();
  Shape index = file.shape(name);
  const Shape used = steps.empty() ? steps_of(index) : steps;
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    index[axis] = at / std::max<std::size_t>(used[axis], 1) % index[axis] + 1;
  }
  throw InputError(fmt::format("{}({})", file.where(name), fmt::join(index, ", ")),
                   "the value is infinite", "mark a missing sample with NaN");
}

pinn::Recording empty_recording(const Layout& layout) {
  return {static_cast<int>(layout.coordinates.size()), layout.sites(), layout.times};
}

pinn::Recording read_recording(const ArrayFile& file, const Layout& layout) {
  const std::string& name = layout.potential;
  const bool is_long = !layout.rows.empty();
  std::vector<float> values = read_finite_or_missing(
      file, name, is_long ? Shape{} : usual_steps(file.shape(name), layout.axes, layout.lengths));
  pinn::Recording recording = empty_recording(layout);
  if (is_long) {
    recording.values.assign(value_count(layout.shape()), pinn::kMissing);
    for (std::size_t row = 0; row < values.size(); ++row)
      recording.values[layout.rows[row]] = values[row];
  } else {
    recording.values = std::move(values);
  }
  return recording;
}

}  // namespace auricle::io
