#include "io/recording/spacing.hpp"

#include <algorithm>

#include "core/ep_units.hpp"

namespace auricle::io {
namespace {

/// What can be known of the distance between pixels, or between frames.
struct SpacingSources {
  std::string_view option;
  Spacing stated;
  const Spacing& calibrated;
  const std::vector<double>& hinted;
  const std::string& wanted_unit;
  UnitSize size_of;
};

Spacing choose_spacing(const SpacingSources& sources, bool has_array, const Path& path) {
  const std::vector<double>& stated = sources.stated.steps;
  if (!std::ranges::all_of(stated, [](double step) { return std::isnormal(step) && step > 0; })) {
    throw InputError(sources.option, "the value must be positive and finite");
  }
  if (has_array && !stated.empty()) {
    throw InputError(sources.option, fmt::format("{} has an array that gives this", path.string()),
                     "leave the option out");
  }
  if (has_array) return {};
  Spacing spacing = stated.empty() ? sources.calibrated : sources.stated;
  if (stated.empty() && !sources.hinted.empty()) {
    if (spacing.steps.empty())
      return sources.wanted_unit.empty() ? Spacing{sources.hinted} : Spacing{};
    throw InputError(
        path.string(),
        fmt::format("the file is calibrated, but the fit was given {}", sources.option),
        "give that option here too");
  }
  if (spacing.steps.empty() || spacing.unit.empty()) return {spacing.steps, sources.wanted_unit};
  const double size = sources.size_of(spacing.unit, path.string());
  if (sources.wanted_unit.empty()) return spacing;
  for (double& step : spacing.steps)
    step *= size / sources.size_of(sources.wanted_unit, sources.option);
  return {spacing.steps, sources.wanted_unit};
}

Spacing stated_frame(const ReadingOptions& options) {
  if (options.frame_rate) return {{1000 / *options.frame_rate}, "ms"};
  return options.frame_interval ? Spacing{{*options.frame_interval}} : Spacing{};
}

std::vector<double> even_axis(std::size_t count, double step, double first_index) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = (first_index + static_cast<double>(i)) * step;
  return values;
}

}  // namespace

Spacings find_spacings(const ArrayFile& file, const ReadingOptions& options,
                       const LayoutHints& hints, const Layout& layout) {
  const FileContents& contents = file.contents();
  const bool has_sites = !layout.coordinates.empty();
  const bool has_times = !layout.times.empty();
  Spacings found{choose_spacing({"--pixel-size",
                                 {options.pixel_size},
                                 contents.pixel,
                                 hints.pixel_size,
                                 options.length_unit,
                                 millimetres_per},
                                has_sites, file.path()),
                 choose_spacing({options.frame_interval ? "--frame-interval" : "--frame-rate",
                                 stated_frame(options), contents.frame, hints.frame_interval,
                                 options.time_unit, milliseconds_per},
                                has_times, file.path())};

  const bool lacks_times = !has_times && found.frame.steps.empty();
  if (!has_sites && found.pixel.steps.empty()) {
    const bool is_image = without_ones(file.shape(layout.potential)).size() > 2;
    if (is_image || !hints.nodes) {
      if (file.axes(layout.potential).starts_with("site")) {
        throw InputError(file.path().string(), "the file does not say where its sites are",
                         "give its mesh with --mesh");
      }
      throw file.lacks("x",
                       fmt::format("give --pixel-size in mm{}, or name the arrays with --variables",
                                   lacks_times ? " and --frame-rate in Hz" : ""));
    }
  }
  if (lacks_times)
    throw file.lacks("t", "give --frame-rate in Hz, or name it with --variables t=NAME");
  return found;
}

void apply_spacings(const Spacings& spacings, const Path& path, Layout& layout) {
  if (layout.times.empty()) {
    layout.times = even_axis(layout.lengths.at('t'), spacings.frame.steps.front(), 0);
    layout.time_unit = spacings.frame.unit;
  }
  if (!layout.coordinates.empty()) return;
  const std::vector<double>& steps = spacings.pixel.steps;
  const std::size_t dimension = layout.lengths.size() - 1;
  if (steps.size() != 1 && steps.size() < dimension) {
    throw InputError(
        path.string(),
        fmt::format("there are {} axes of space, but {} sizes of a pixel", dimension, steps.size()),
        "give one for each with --pixel-size");
  }
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    layout.coordinates.push_back(
        even_axis(layout.lengths.at("xyz"[axis]), steps[axis % steps.size()], 0.5));
  }
  layout.length_unit = spacings.pixel.unit;
}

}  // namespace auricle::io
