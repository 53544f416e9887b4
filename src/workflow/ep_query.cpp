#include "workflow/ep_query.hpp"

#include <algorithm>

#include "io/recording/format.hpp"
#include "workflow/ep_recording.hpp"

namespace auricle::workflow {
namespace {

io::Layout layout_of_file(const FieldQueryOptions& options, const io::SavedModel& model) {
  io::LayoutHints hints{.pixel_size = model.units.pixel_size,
                        .frame_interval = model.units.frame_interval,
                        .needs_potential = false};
  if (const auto* const chart = std::get_if<pinn::Chart>(&model.field.domain.shape)) {
    hints.nodes = [&, chart] {
      return nodes_in_unit(chart->mesh(), options.reading.length_unit,
                           {.length = model.units.length});
    };
  }
  return io::find_layout(io::ArrayFile(options.query), options.reading, hints);
}

/// From `first` in steps as far as `last`, or only `first` if that lies beyond it.
std::vector<double> steps_between(double first, double last, double step, std::string_view option) {
  if (!std::isnormal(step) || step < 0)
    throw InputError(option, "the value must be positive and finite");
  constexpr double kRounding = 1e-6;
  const double count = std::max(1.0, std::floor((last - first) / step + kRounding) + 1);
  if (count > io::kMostRecordedFrames) {
    throw InputError(option, fmt::format("that makes {:g} steps, and the limit is {}", count,
                                         io::kMostRecordedFrames));
  }
  std::vector<double> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

void require_rising(const std::vector<double>& times, std::string_view option) {
  if (std::ranges::all_of(times, [](double t) { return std::isfinite(t); }) &&
      std::ranges::adjacent_find(times, std::greater_equal{}) == times.end())
    return;
  throw InputError(option, "the times must be finite, and each later than the one before");
}

std::vector<double> asked_times(const FieldQueryOptions& options,
                                const std::vector<double>& recorded, const pinn::Units& units) {
  require_rising(options.times, "--times");
  if (!options.times.empty()) return options.times;
  const io::ReadingOptions& reading = options.reading;
  std::vector<double> range = options.time_range;
  if (range.empty() && !reading.frame_rate && !reading.frame_interval) return recorded;
  if (range.empty()) range = {recorded.front(), recorded.back()};
  if (range.size() != 2) throw InputError("--time-range", "give a first and a last time");
  require_rising(range, "--time-range");
  if (reading.frame_rate) {
    const double step = 1000 / *reading.frame_rate / (units.time * units.milliseconds);
    return steps_between(range[0], range[1], step, "--frame-rate");
  }
  const double mean =
      (recorded.back() - recorded.front()) / static_cast<double>(recorded.size() - 1);
  return steps_between(range[0], range[1], reading.frame_interval.value_or(mean),
                       reading.frame_interval ? "--frame-interval" : "--time-range");
}

/// In mm.
pinn::Interval tissue_extent(const pinn::Domain& domain, int axis) {
  if (const auto* const box = std::get_if<pinn::Box>(&domain.shape))
    return {box->low[axis], box->high[axis]};
  if (const auto* const shell = std::get_if<pinn::Shell>(&domain.shape))
    return {-shell->outer, shell->outer};
  const auto [low, high] = std::ranges::minmax(std::get<pinn::Chart>(domain.shape).mesh().nodes, {},
                                               [axis](const auto& node) { return node[axis]; });
  return {low[axis], high[axis]};
}

/// Replaces the sites by the centres of pixels that cover the tissue.
void cover_tissue(const std::vector<double>& pixel, const io::SavedModel& model,
                  io::Layout& layout) {
  if (pixel.size() != 1 && pixel.size() != layout.coordinates.size()) {
    throw InputError("--pixel-size", fmt::format("give one size, or one for each of the {} axes",
                                                 layout.coordinates.size()));
  }
  for (int axis = 0; axis < std::ssize(layout.coordinates); ++axis) {
    const auto [low, high] = tissue_extent(model.field.domain, axis);
    const double step = pixel[axis % pixel.size()];
    const double length = (high - low) / model.units.length;
    const double first = low / model.units.length + std::min(step, length) / 2;
    layout.coordinates[axis] = steps_between(first, first + length - step, step, "--pixel-size");
  }
  layout.axes = std::string("xyz", layout.coordinates.size()) + 't';
}

io::Layout layout_of_options(const FieldQueryOptions& options, const io::SavedModel& model) {
  if (!model.recorded) {
    throw InputError(options.run.string(), "this model was saved without its recording's sites",
                     "give a recording with --at");
  }
  io::Layout layout = *model.recorded;
  layout.times = asked_times(options, layout.times, model.units);
  if (!options.reading.pixel_size.empty()) cover_tissue(options.reading.pixel_size, model, layout);
  layout.measure_axes();
  io::require_within_limits(layout, options.run);
  return layout;
}

}  // namespace

io::Layout query_layout(const FieldQueryOptions& options, const io::SavedModel& model) {
  io::Layout layout =
      options.query.empty() ? layout_of_options(options, model) : layout_of_file(options, model);
  layout.potential_unit = options.model_units ? "" : model.units.potential_unit;
  return layout;
}

}  // namespace auricle::workflow
