#include "workflow/ep_fit.hpp"

#include <algorithm>

#include "workflow/ep_fit_result.hpp"
#include "workflow/ep_report.hpp"

namespace auricle::workflow {
namespace {

/// Enough to measure an error to a tenth or so, and too few to be missed.
constexpr double kRandomTestSamples = 5000;

pinn::HeldOut hold_out(const FitOptions& options, double most, pinn::Recording& recording) {
  const std::size_t period =
      options.no_data ? recording.times.size() : options.training.train_every;
  pinn::HeldOut held = period > 1
                           ? pinn::HeldOut::all_but_every(period, recording)
                           : pinn::HeldOut::at_random(Random(options.run.seed), most, recording);
  if (std::ranges::all_of(recording.values, [](float value) { return std::isnan(value); })) {
    throw InputError(options.problem.recording.string(), "every frame left to train on is NaN");
  }
  return held;
}

}  // namespace

Outcome fit_recording(const FitOptions& options, const Progress& progress) {
  RunFolder folder(allowing_resume(options.run, options.training), "ep fit");
  ProblemOptions stated = options.problem;
  stated.voltage.hold_out = std::bind_front(hold_out, std::cref(options), HUGE_VAL);
  LoadedProblem loaded = load_problem(stated, folder, progress);
  pinn::Problem& problem = loaded.problem;
  pinn::HeldOut held_out = hold_out(options, kRandomTestSamples, problem.recording);

  const pinn::Recipe recipe = choose_recipe(problem, options.training.recipe, options.run.seed);
  io::Json settings = settings_of(options.problem);
  settings.update(settings_of(options.training, recipe));
  settings["no_data"] = options.no_data;
  Training training(loaded, recipe, settings, options.run, folder, options.training);
  const pinn::Trainer& trainer = training.trainer();

  FitFindings found{problem, recipe, loaded.units, trainer.state()};
  io::SavedModel model;
  const Stopwatch stopwatch;
  training.run(progress, [&] {
    found.training_seconds = stopwatch.seconds();
    found.physics = trainer.physics();
    model = saved_model(loaded, trainer.field());
    held_out.restore(problem.recording);
    found.assessment = assess(problem, model.field, found.physics, held_out, progress);
  });

  io::write_model(folder.stage(kModelFile), model);
  io::Json details{{"settings", settings}};
  details.update(fit_result(found));
  const std::string report = stage_fit_report(folder, details, problem, model.field, held_out);
  Outcome outcome{folder.commit(details), fit_summary(found, options.run.folder) + report};
  remove_checkpoint(options.run);
  return outcome;
}

}  // namespace auricle::workflow
