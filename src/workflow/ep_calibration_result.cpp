#include "workflow/ep_calibration_result.hpp"

#include <algorithm>

#include "workflow/outcome.hpp"

namespace auricle::workflow {
namespace {

using calibration::Calibration;
using calibration::Task;

/// Limits on the misfit beyond noise, with and without a correction at each frame.
constexpr double kLargestMisfit = 0.03;
constexpr double kLargestFreeMisfit = 0.04;
/// A relative standard error above this leaves a 95% interval wider than a factor of 2.5.
constexpr double kLargestIdentified = 0.25;
constexpr double kStrongCorrelation = 0.98;

struct Finding {
  std::string_view name;
  double value;
  double relative_error;

  [[nodiscard]] bool is_identified() const { return relative_error <= kLargestIdentified; }
  [[nodiscard]] std::array<double, 2> interval() const {
    const double factor = std::exp(1.96 * relative_error);
    return {value / factor, value * factor};
  }
};

std::vector<Finding> findings_of(const Task& task, const Calibration& found) {
  const std::vector<double> values = calibration::parameters_of(found.setup);
  std::vector<Finding> findings;
  for (const std::size_t p : task.estimated) {
    const auto e = std::ssize(findings);
    findings.push_back({calibration::parameter_name(found.setup.model, p), values[p],
                        std::sqrt(found.covariance(e, e))});
  }
  return findings;
}

double correlation_of(const Calibration& found, Eigen::Index a, Eigen::Index b) {
  return found.covariance(a, b) / std::sqrt(found.covariance(a, a) * found.covariance(b, b));
}

bool matches_recording(const Calibration& found) {
  return found.misfit.systematic <= kLargestMisfit &&
         found.free_misfit.systematic <= kLargestFreeMisfit;
}

std::string verdict_on(const Calibration& found) {
  std::vector<std::string> faults;
  if (!found.converged) faults.emplace_back("the calibration did not converge");
  if (!matches_recording(found)) {
    faults.push_back(
        fmt::format("the simulation does not match the recording (beyond noise it is off by {:.2g} "
                    "from frame to frame, and by {:.2g} when left alone)",
                    found.misfit.systematic, found.free_misfit.systematic));
  }
  if (faults.empty()) return "Converged, and the simulation matches the recording.";
  return fmt::format("NOT TO BE TRUSTED: {}.", fmt::join(faults, ", and "));
}

std::vector<std::string> calibration_warnings(const Task& task, const Calibration& found) {
  std::vector<std::string> warnings;
  for (const Finding& finding : findings_of(task, found)) {
    if (finding.is_identified()) continue;
    warnings.push_back(
        fmt::format("this recording cannot identify {}; fix it with --set, or give more beats or "
                    "the first gates",
                    finding.name));
  }
  return warnings;
}

/// The least, the median and the greatest D.
std::array<double, 3> range_of_map(const simulation::Diffusion& diffusion) {
  std::vector<float> map = diffusion.map;
  std::ranges::sort(map);
  const double scale = diffusion.base.along;
  return {scale * map.front(), scale * map[map.size() / 2], scale * map.back()};
}

io::Json calibrated_parameters(const Task& task, const Calibration& found) {
  io::Json all;
  const std::vector<double> values = calibration::parameters_of(found.setup);
  for (std::size_t p = 0; p < values.size(); ++p) {
    all[calibration::parameter_name(found.setup.model, p)] = {{"value", values[p]},
                                                              {"estimated", false}};
  }
  const std::vector<Finding> findings = findings_of(task, found);
  for (std::size_t e = 0; e < findings.size(); ++e) {
    const Finding& finding = findings[e];
    io::Json& entry = all[finding.name];
    entry.update({{"estimated", true},
                  {"first_guess", calibration::parameters_of(task.setup)[task.estimated[e]]},
                  {"standard_error", finding.value * finding.relative_error},
                  {"discretisation_error", finding.value * found.discretisation_error[e]},
                  {"interval_95", finding.interval()},
                  {"identified", finding.is_identified()}});
    for (std::size_t other = 0; other < findings.size(); ++other) {
      entry["correlations"][findings[other].name] = correlation_of(found, e, other);
    }
    for (const auto& each : found.history) entry["trace"].push_back(std::exp(each.logs[e]));
  }
  if (task.options.map_diffusion) {
    const auto [least, median, greatest] = range_of_map(found.setup.diffusion);
    all["D"] = {{"value", median}, {"estimated", true}, {"map_range", {least, greatest}}};
  }
  return all;
}

io::Json misfit_scores(const calibration::Misfit& misfit) {
  return {{"rmse", misfit.total}, {"beyond_noise", misfit.systematic}};
}

io::Json held_out_score(const calibration::Misfit& misfit) {
  if (misfit.samples == 0) return {};
  return {{"samples", std::lround(misfit.samples)}, {"rmse", misfit.total}};
}

std::string estimates_table(const std::vector<Finding>& findings, const Calibration& found) {
  if (findings.empty()) return {};
  std::string text = fmt::format("Estimates, in mm and the model's unit of time ({:g} ms):\n",
                                 found.setup.model.milliseconds_per_time_unit);
  for (const Finding& finding : findings) {
    text +=
        fmt::format("  {:<16} {:<10.5g} ± {:<8.2g} 95%: {:.5g}\n", finding.name, finding.value,
                    finding.value * finding.relative_error, fmt::join(finding.interval(), " to "));
  }
  for (std::size_t a = 0; a < findings.size(); ++a) {
    for (std::size_t b = a + 1; b < findings.size(); ++b) {
      if (std::abs(correlation_of(found, a, b)) < kStrongCorrelation) continue;
      text += fmt::format("The errors of {} and {} go together (correlation {:.4f})\n",
                          findings[a].name, findings[b].name, correlation_of(found, a, b));
    }
  }
  return text;
}

}  // namespace

io::Json calibration_result(const Task& task, const Calibration& found) {
  io::Json history;
  for (const calibration::Iteration& iteration : found.history) {
    history["frames"].push_back(iteration.frames);
    history["refine"].push_back(iteration.refine);
    history["rmse"].push_back(iteration.rmse);
  }
  return {{"verdict", verdict_on(found)},
          {"converged", found.converged},
          {"matches_recording", matches_recording(found)},
          {"warnings", calibration_warnings(task, found)},
          {"stop_reason", found.converged ? "the steps became smaller than the errors"
                                          : "the iterations ran out, or no step helped"},
          {"domain", task.problem.domain.description()},
          {"solver",
           {{"refine", *found.setup.solver.refine},
            {"time_step", *found.setup.solver.time_step},
            {"windows", found.course.starts.size()},
            {"gain", found.course.gain}}},
          {"scores",
           {{"frame_to_frame", misfit_scores(found.misfit)},
            {"left_alone", misfit_scores(found.free_misfit)},
            {"held_out", held_out_score(found.held_out)}}},
          {"parameters", calibrated_parameters(task, found)},
          {"history", history}};
}

std::string calibration_summary(const Task& task, const Calibration& found,
                                const io::Path& folder) {
  std::string text = verdict_on(found) + "\n";
  text += warning_lines(calibration_warnings(task, found));
  text += estimates_table(findings_of(task, found), found);
  if (task.estimated.empty() && !task.options.map_diffusion)
    text += "No parameter was estimated, only the hidden gates; name some with --estimate\n";
  if (task.options.solver.refine) {
    text += "With --refine, the errors take the grid and the time step as exact\n";
  }
  if (task.options.map_diffusion) {
    const auto [least, median, greatest] = range_of_map(found.setup.diffusion);
    text += fmt::format("D runs from {:.3g} to {:.3g}, with median {:.3g}: see {}\n", least,
                        greatest, median, (folder / "map.mat").string());
  }
  text += fmt::format(
      "RMSE, where a beat is about 1 high: {:.3g} from each frame to the next ({:.2g} beyond "
      "noise), and {:.3g} without corrections\n",
      found.misfit.total, found.misfit.systematic, found.free_misfit.total);
  if (found.held_out.samples > 0) {
    text += fmt::format("RMSE on {:.0f} held-out samples: {:.3g}\n", found.held_out.samples,
                        found.held_out.total);
  }
  return text +
         fmt::format("The model, result.json and {} are in {}; ep predict forecasts from there\n",
                     kCaseFile, folder.string());
}

}  // namespace auricle::workflow
