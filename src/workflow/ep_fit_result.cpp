#include "workflow/ep_fit_result.hpp"

#include <algorithm>

#include "workflow/outcome.hpp"

namespace auricle::workflow {
namespace {

/// An estimate that never left its first guess met no gradient in this recording.
bool has_moved(const FitFindings& found, std::size_t parameter) {
  return found.physics.parameters[parameter] != found.problem.parameters()[parameter];
}

constexpr double kUnsettledDrift = 0.05;
constexpr double kRunawayFactor = 20;

/// The factor between an estimate and its first guess, either way.
double travel(const FitFindings& found, std::size_t parameter) {
  const double ratio = found.physics.parameters[parameter] / found.problem.parameters()[parameter];
  return std::max(ratio, 1 / ratio);
}

/// How far an estimate ranged in the last third of training, as a share of its final value.
double late_drift(const std::vector<pinn::Round>& history, std::size_t estimate) {
  const auto late = std::span(history).subspan(history.size() * 2 / 3);
  const auto [low, high] = std::ranges::minmax_element(
      late, {}, [&](const pinn::Round& round) { return round.estimates[estimate]; });
  return (high->estimates[estimate] - low->estimates[estimate]) /
         history.back().estimates[estimate];
}

/// A network that was stopped early says little about the model.
std::string misfit_warning(const FitFindings& found) {
  const std::string misfits = fmt::format("{}", fmt::join(found.assessment.misfits, ", and "));
  constexpr std::string_view kRemedy =
      "check the model, its parameters, the units and the stimuli. If those are right, the samples "
      "are too few or too noisy for a network, and ep calibrate may do better";
  if (found.recipe.steps >= found.recipe.usual_steps)
    return fmt::format("the model does not explain the data: {}; {}", misfits, kRemedy);
  return fmt::format(
      "after only {} of the usual {} steps, the fit does not explain the data: {}; give more "
      "--steps, and only if that fails {}",
      found.recipe.steps, found.recipe.usual_steps, misfits, kRemedy);
}

std::vector<std::string> fit_warnings(const FitFindings& found) {
  std::vector<std::string> warnings = found.assessment.warnings;
  if (!found.assessment.misfits.empty()) warnings.push_back(misfit_warning(found));
  for (std::size_t e = 0; e < found.problem.estimated.size(); ++e) {
    const std::string_view name = found.problem.parameter_name(found.problem.estimated[e]);
    if (!has_moved(found, found.problem.estimated[e])) {
      warnings.push_back(
          fmt::format("{} was not estimated: nothing in this recording depends on it", name));
    } else if (const double drift = late_drift(found.state.history, e); drift > kUnsettledDrift) {
      warnings.push_back(fmt::format(
          "the estimate of {} cannot be trusted: it still moved by {:.0f}% late in training, "
          "so the recording may not pin it down",
          name, 100 * drift));
    } else if (const double factor = travel(found, found.problem.estimated[e]);
               factor > kRunawayFactor) {
      warnings.push_back(fmt::format(
          "the estimate of {} cannot be trusted: it moved {:.0f}-fold from its first guess, "
          "so a hidden gate may be making up for it",
          name, factor));
    }
  }
  if (found.state.recoveries > 0) {
    warnings.push_back(
        fmt::format("the loss turned NaN {} times, and training went back to its "
                    "best state with smaller steps",
                    found.state.recoveries));
  }
  return warnings;
}

io::Json fitted_parameters(const FitFindings& found) {
  io::Json all;
  for (std::size_t p = 0; p < found.physics.parameters.size(); ++p) {
    all[found.problem.parameter_name(p)] = {{"value", found.physics.parameters[p]},
                                            {"estimated", has_moved(found, p)}};
  }
  for (std::size_t e = 0; e < found.problem.estimated.size(); ++e) {
    const std::size_t p = found.problem.estimated[e];
    io::Json& entry = all[found.problem.parameter_name(p)];
    entry["first_guess"] = found.problem.parameters()[p];
    for (const pinn::Round& round : found.state.history)
      entry["trace"].push_back(round.estimates[e]);
  }
  return all;
}

io::Json held_out_scores(const pinn::HeldOutError& error) {
  return {
      {"samples", error.samples}, {"rmse", error.fit}, {"interpolation_rmse", error.interpolation}};
}

io::Json fit_scores(const FitFindings& found) {
  const pinn::Assessment& assessment = found.assessment;
  io::Json scores{{"training_rmse", assessment.training_error},
                  {"systematic_misfit", assessment.systematic_error},
                  {"held_out", held_out_scores(assessment.held_out)},
                  {"held_out_by_frame", io::Json::array()}};
  for (std::size_t frame = 0; frame < assessment.held_out_by_frame.size(); ++frame) {
    if (assessment.held_out_by_frame[frame].samples == 0) continue;
    io::Json entry{{"t", found.problem.recording.times[frame] / found.units.time}};
    entry.update(held_out_scores(assessment.held_out_by_frame[frame]));
    scores["held_out_by_frame"].push_back(entry);
  }
  for (std::size_t v = 0; v < assessment.residuals.size(); ++v) {
    scores["residuals"][found.problem.cells.variables[v].name] = {
        {"rms", assessment.residuals[v].rms}, {"relative", assessment.residuals[v].relative}};
  }
  return scores;
}

io::Json loss_history(const std::vector<pinn::Round>& rounds) {
  io::Json history;
  for (const pinn::Round& round : rounds) {
    history["step"].push_back(round.step);
    for (int term = 0; term < pinn::kTermCount; ++term) {
      history[pinn::kTermNames[term]].push_back(round.losses[term]);
    }
  }
  return history;
}

}  // namespace

io::Json fit_result(const FitFindings& found) {
  return {{"warnings", fit_warnings(found)},
          {"stop_reason", found.state.stop_reason},
          {"training_seconds", found.training_seconds},
          {"domain", found.problem.domain.description()},
          {"scores", fit_scores(found)},
          {"parameters", fitted_parameters(found)},
          {"history", loss_history(found.state.history)}};
}

std::string fit_summary(const FitFindings& found, const io::Path& folder) {
  const pinn::Assessment& assessment = found.assessment;
  std::string text = warning_lines(fit_warnings(found));
  if (assessment.held_out.samples > 0) {
    text += fmt::format("RMSE on {} held-out samples: {:.3g} (linear interpolation: {:.3g})\n",
                        assessment.held_out.samples, assessment.held_out.fit,
                        assessment.held_out.interpolation);
  }
  text += fmt::format("RMSE on the training samples: {:.3g}, where a beat is about 1 high\n",
                      assessment.training_error);
  for (std::size_t v = 0; v < assessment.residuals.size(); ++v) {
    text +=
        fmt::format("Error in the equation for {} {}: {:.1f}% of its rate of change\n",
                    v == 0 ? "the potential" : "the gate", found.problem.cells.variables[v].name,
                    100 * assessment.residuals[v].relative);
  }
  for (const std::size_t p : found.problem.estimated) {
    if (!has_moved(found, p)) continue;
    text +=
        fmt::format("Estimated {} = {:.4g} (first guess {:.4g})\n", found.problem.parameter_name(p),
                    found.physics.parameters[p], found.problem.parameters()[p]);
  }
  return text + fmt::format("Trained for {:.1f} s; {}. The model and result.json are in {}\n",
                            found.training_seconds, found.state.stop_reason, folder.string());
}

}  // namespace auricle::workflow
