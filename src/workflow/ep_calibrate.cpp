#include "workflow/ep_calibrate.hpp"

#include <algorithm>
#include <utility>

#include "calibration/layout.hpp"
#include "io/case/case_file.hpp"
#include "io/case/case_writer.hpp"
#include "workflow/ep_calibration_result.hpp"
#include "workflow/ep_report.hpp"

namespace auricle::workflow {
namespace {

calibration::Options engine_options(const CalibrateOptions& options) {
  const bool across = std::ranges::count(options.problem.estimate, "across") > 0;
  if (across && options.problem.across == 1) {
    throw InputError("--estimate", "across needs fibres and a first guess",
                     "give --across below 1");
  }
  return {options.solver, across, options.map, options.max_iterations, options.run.seed};
}

/// Every `period`-th frame, starting with the first.
pinn::Recording every_nth_frame(const pinn::Recording& whole, std::size_t period) {
  if (period >= whole.times.size()) {
    throw InputError("--train-every",
                     fmt::format("only one of {} frames would be left", whole.times.size()));
  }
  pinn::Recording kept{whole.dimension, whole.sites};
  for (std::size_t frame = 0; frame < whole.times.size(); frame += period) {
    const std::span values(&whole.values[whole.index(frame, 0)], whole.sites.size());
    kept.times.push_back(whole.times[frame]);
    kept.values.insert(kept.values.end(), values.begin(), values.end());
  }
  return kept;
}

pinn::Recipe first_guess_recipe(const pinn::Problem& problem, const CalibrateOptions& options) {
  constexpr int kSteps = 3000;
  pinn::RecipeOptions brief = options.training.recipe;
  brief.steps = brief.steps.value_or(kSteps);
  pinn::Recipe recipe = choose_recipe(problem, brief, options.run.seed);
  // A short training that may move the parameters far can settle on tissue with no waves at all.
  recipe.parameter_rate *= 0.1;
  return recipe;
}

Progress as_first_guess(const Progress& progress) {
  Progress guessing = progress;
  guessing.show = [&progress](double done, std::string_view detail) {
    progress.show(done, fmt::format("first guess: {}", detail));
  };
  return guessing;
}

calibration::FirstGuess saved_guess(const pinn::Problem& problem, const io::Path& run,
                                    RunFolder& folder) {
  folder.add_input(run / kModelFile);
  io::SavedModel model = io::read_model(run / kModelFile);
  if (model.gates != gate_names(problem.cells)) {
    throw InputError("--from", fmt::format("its gates ({}) are not those of {}",
                                           fmt::join(model.gates, ", "), problem.cells.name));
  }
  const pinn::Interval has = model.field.time();
  const pinn::Interval needs = problem.recording.time();
  if (std::max(has.begin - needs.begin, needs.end - has.end) > 1e-5 * needs.length()) {
    throw InputError("--from", fmt::format("it covers t from {:g} to {:g}, not {:g} to {:g}",
                                           has.begin, has.end, needs.begin, needs.end));
  }
  calibration::FirstGuess guess{std::move(model.field), problem.parameters()};
  const io::Path result = run / "result.json";
  if (!exists(result)) return guess;
  const io::Json found = io::read_json(result);
  for (const std::size_t p : problem.estimated) {
    const io::Json::json_pointer at(fmt::format("/parameters/{}/value", problem.parameter_name(p)));
    if (found.contains(at) && found[at].is_number() && found[at] > 0)
      guess.parameters[p] = found[at];
  }
  return guess;
}

/// Writes the user's case, which starts where the recording ends. Returns the case of the course.
std::string write_case(const calibration::Calibration& found, const RunFolder& folder) {
  const std::vector<double>& times = found.course.recording.times;
  const double length = times.back() - times.front();
  const std::string tissue = io::write_tissue_tables(found.setup, folder.stage(""));
  io::write_state(folder.stage("state.mat"), last_state(found.setup, found.course), times.back());

  simulation::Case ahead = found.setup;
  std::erase_if(ahead.stimuli, [&](const geometry::Stimulus& stimulus) {
    return stimulus.onsets.back() + stimulus.duration <= times.back();
  });
  io::write_file(
      folder.stage(kCaseFile),
      fmt::format("# The calibrated tissue, from the recording's last frame on.\n{}\n[initial]\n"
                  "file = \"state.mat\"\n\n[time]\nend = {}\n\n[output]\ninterval = {}\n{}",
                  tissue, times.back() + length, length / (times.size() - 1),
                  io::stimulus_tables(ahead)));
  return fmt::format("{}\n[time]\nstart = {}\nend = {}\n[output]\ninterval = {}\n{}", tissue,
                     times.front(), times.back(), length, io::stimulus_tables(found.setup));
}

io::Json calibration_settings(const CalibrateOptions& options, const pinn::Recipe& recipe) {
  io::Json settings = settings_of(options.problem);
  settings.update(settings_of(options.training, recipe));
  settings.update({{"map", options.map},
                   {"from", options.from.string()},
                   {"max_iterations", options.max_iterations},
                   {"tolerance", options.solver.tolerance},
                   {"refine", io::or_null(options.solver.refine)},
                   {"time_step", io::or_null(options.solver.time_step)},
                   {"stencil", options.solver.three_point ? "three-point" : "five-point"}});
  return settings;
}

}  // namespace

Outcome calibrate_recording(const CalibrateOptions& options, const Progress& progress) {
  RunFolder folder(allowing_resume(options.run, options.training), "ep calibrate");
  const calibration::Options choices = engine_options(options);
  ProblemOptions stated = options.problem;
  std::erase(stated.estimate, "across");
  stated.voltage.hold_out =
      std::bind_front(pinn::HeldOut::all_but_every, options.training.train_every);
  LoadedProblem loaded = load_problem(stated, folder, progress);
  folder.will_write({kModelFile, kCaseFile, "state.mat"});
  pinn::Recording& recording = loaded.problem.recording;
  std::optional<pinn::Recording> whole;
  if (options.training.train_every > 1) {
    whole = std::exchange(recording, every_nth_frame(recording, options.training.train_every));
  }
  const calibration::Task task(loaded.problem, choices);
  calibration::check_size(task);
  const pinn::Recipe recipe = first_guess_recipe(loaded.problem, options);
  const io::Json settings = calibration_settings(options, recipe);

  calibration::FirstGuess guess;
  calibration::Calibration found;
  if (options.from.empty()) {
    Training training(loaded, recipe, settings, options.run, folder, options.training);
    training.run(as_first_guess(progress), [&] {
      guess = {training.trainer().field(), training.trainer().physics().parameters};
      found = calibrate(task, guess, progress);
    });
  } else {
    guess = saved_guess(loaded.problem, options.from, folder);
    found = calibrate(task, guess, progress);
  }
  if (whole) found.held_out = held_out_misfit(found.setup, found.course, *whole, progress);

  io::SavedModel model = saved_model(loaded, std::move(guess.field));
  model.calibrated = {write_case(found, folder), found.course};
  io::write_model(folder.stage(kModelFile), model);
  io::Json details = calibration_result(task, found);
  details["settings"] = settings;
  const std::string report =
      stage_calibration_report(folder, details, loaded.problem, found, whole ? *whole : recording);
  Outcome outcome{folder.commit(details),
                  calibration_summary(task, found, options.run.folder) + report};
  remove_checkpoint(options.run);
  return outcome;
}

}  // namespace auricle::workflow
