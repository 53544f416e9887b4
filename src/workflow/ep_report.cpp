#include "workflow/ep_report.hpp"

#include "core/threads.hpp"
#include "report/reconstruction_pictures.hpp"

namespace auricle::workflow {
namespace {

/// The course with no sample to correct it. One that is corrected can hide all of its error.
calibration::Course left_alone(const calibration::Course& course) {
  const pinn::Recording& recording = course.recording;
  return {.recording = {recording.dimension,
                        {recording.sites.front()},
                        recording.times,
                        std::vector(recording.times.size(), pinn::kMissing)},
          .reach = course.reach,
          .starts = course.starts};
}

}  // namespace

std::string stage_fit_report(const RunFolder& folder, io::Json& details,
                             const pinn::Problem& problem, const pinn::Field& field,
                             const pinn::HeldOut& held_out) {
  const auto predict = [&](std::span<const geometry::Point> points, std::span<const double> times,
                           int variables) {
    std::vector<std::optional<pinn::Place>> places(points.size());
    parallel_for(places.size(), [&](std::size_t p) { places[p] = field.domain.locate(points[p]); });
    return pinn::predict(field, places, times, variables);
  };
  return stage_report(folder, details, [&] {
    return report::reconstruction_pictures(
        {problem, problem.recording, predict,
         [&](std::size_t sample) { return held_out.contains(sample); },
         details.at("settings").at("train_every")});
  });
}

std::string stage_calibration_report(const RunFolder& folder, io::Json& details,
                                     const pinn::Problem& problem,
                                     const calibration::Calibration& found,
                                     const pinn::Recording& whole) {
  const auto predict = [&](std::span<const geometry::Point> points, std::span<const double> times,
                           int variables) {
    return calibration::predict(found.setup, left_alone(found.course), points, times, variables);
  };
  return stage_report(folder, details, [&] {
    const std::size_t period = details.at("settings").at("train_every");
    return report::reconstruction_pictures(
        {problem, whole, predict,
         [&](std::size_t sample) { return sample / whole.sites.size() % period != 0; }, period,
         &found.setup});
  });
}

}  // namespace auricle::workflow
