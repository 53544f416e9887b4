#include "workflow/ep_predict.hpp"

#include <algorithm>

#include "io/case/case_file.hpp"
#include "io/model/model_file.hpp"
#include "io/recording/recording.hpp"
#include "io/recording/recording_writer.hpp"
#include "workflow/ep_domain.hpp"
#include "workflow/ep_fit.hpp"
#include "workflow/ep_query.hpp"

namespace auricle::workflow {
namespace {

io::SavedModel model_of_run(const io::Path& run, const Progress& progress) {
  namespace fs = std::filesystem;
  if (fs::is_regular_file(run)) return io::read_model(run);
  if (fs::exists(run / kModelFile) || !fs::exists(run / kCheckpointFile)) {
    return io::read_model(run / kModelFile);
  }
  progress.note("Warning: this fit is unfinished, so its checkpoint is used.");
  return io::read_model(run / kCheckpointFile);
}

/// The fit's inputs are not read again, but must not be replaced.
void spare_fitted_files(const io::Path& run, const io::Path& output) {
  if (!exists(run / "result.json")) return;
  for (const io::Json& input : io::read_json(run / "result.json").value("inputs", io::Json()))
    require_distinct(output, input.value("path", ""));
}

void require_within_fit(const pinn::Recording& query, const io::SavedModel& model, double unit,
                        const io::Path& path) {
  if (query.dimension != model.site_dimension) {
    throw InputError(path.string(),
                     fmt::format("the sites have {} coordinates, but the fitted ones had {}",
                                 query.dimension, model.site_dimension));
  }
  const pinn::Interval fitted =
      model.calibrated ? model.calibrated->course.recording.time() : model.field.time();
  const double rounding = 1e-5 * fitted.length();
  if (query.times.front() < fitted.begin - rounding ||
      (query.times.back() > fitted.end + rounding && !model.calibrated)) {
    throw InputError(
        path.string(),
        fmt::format("t runs from {:g} to {:g}, but the fit covers {:g} to {:g}",
                    query.times.front() / unit, query.times.back() / unit, fitted.begin / unit,
                    fitted.end / unit),
        model.calibrated
            ? "a simulation cannot run backwards"
            : "a network cannot extrapolate: ask within its recording's time, or use ep calibrate");
  }
}

/// A grid may frame a mesh or a shell that does not fill it. Its other sites get no place.
std::vector<std::optional<pinn::Place>> locate_query(const pinn::Domain& domain,
                                                     const pinn::Recording& query,
                                                     const io::Layout& layout,
                                                     const io::Path& path) {
  const bool may_frame = layout.is_grid() && !std::holds_alternative<pinn::Box>(domain.shape);
  auto places = locate_sites(domain, query, [&](std::size_t) { return may_frame; }, path);
  for (std::size_t site = 0; may_frame && site < places.size(); ++site) {
    constexpr double kRounding = 1e-4;  // mm
    if (places[site] && norm(places[site]->position - query.sites[site]) > kRounding)
      places[site].reset();
  }
  return places;
}

/// As `pinn::predict`, but by the simulation of a calibrated `run`.
std::vector<std::vector<float>> simulate_query(const io::Calibrated& calibrated,
                                               const io::Path& run,
                                               std::span<const std::optional<pinn::Place>> places,
                                               std::span<const double> times, int variables,
                                               const Progress& progress) {
  const io::Path source = is_directory(run) ? run / kModelFile : run;
  const simulation::Case setup = io::parse_case(calibrated.case_text, source).setup;
  std::vector<geometry::Point> points;
  points.reserve(places.size());
  for (const auto& place : places) {
    points.push_back(place ? place->position : calibrated.course.recording.sites.front());
  }
  auto values = predict(setup, calibrated.course, points, times, variables, progress);
  for (std::vector<float>& variable : values) {
    for (std::size_t i = 0; i < variable.size(); ++i) {
      if (!places[i % places.size()]) variable[i] = pinn::kMissing;
    }
  }
  return values;
}

}  // namespace

Outcome predict_field(const FieldQueryOptions& options, const Progress& progress) {
  const io::Path& source = options.query.empty() ? options.run : options.query;
  require_distinct(options.output, source);
  spare_fitted_files(options.run, options.output);
  const io::SavedModel model = model_of_run(options.run, progress);
  const io::Layout layout = query_layout(options, model);
  io::require_writable(options.output, layout);
  describe_layout(options.query.empty() ? options.output : source, layout, progress);
  pinn::Units units = model.units;
  take_stated_units(layout, units);
  pinn::Recording query = io::empty_recording(layout);
  units.place_in_model(query);
  require_within_fit(query, model, units.time, source);

  const auto located = locate_query(model.field.domain, query, layout, source);
  const auto outside = std::count(located.begin(), located.end(), std::nullopt);
  if (outside == std::ssize(located)) throw InputError(source.string(), "no site is in the tissue");

  const int variables = options.gates ? 1 + static_cast<int>(model.gates.size()) : 1;
  auto values = model.calibrated
                    ? simulate_query(*model.calibrated, options.run, located, query.times,
                                     variables, progress)
                    : pinn::predict(model.field, located, query.times, variables, progress);
  query.values = std::move(values.front());
  if (!options.model_units) units.from_model(query.values);
  if (!options.model_units && units.by_site) units.by_site->from_model(query);
  std::vector<io::NamedField> fields(values.size());
  for (std::size_t v = 0; v < values.size(); ++v) {
    fields[v] = {v == 0 ? "V" : model.gates[v - 1], std::move(v == 0 ? query.values : values[v])};
  }
  io::write_recording(options.output, layout, fields);
  return {{{"output", options.output.string()},
           {"sites", query.sites.size()},
           {"sites_outside", outside},
           {"frames", query.times.size()}},
          fmt::format(
              "Wrote {} sites and {} frames to {}{}\n", query.sites.size(), query.times.size(),
              options.output.string(),
              outside > 0 ? fmt::format("; {} sites outside the tissue are NaN", outside) : "")};
}

}  // namespace auricle::workflow
