#include "workflow/ep_training.hpp"

#include <algorithm>

namespace auricle::workflow {
namespace {

constexpr double kSecondsBetweenCheckpoints = 10;

io::Json task_of(const io::Json& settings, const RunOptions& run, const RunFolder& folder) {
  io::Json task{{"settings", settings}, {"seed", run.seed}};
  for (const io::Json& input : folder.checksums()) task["inputs"].push_back(input["crc32"]);
  return task;
}

std::unique_ptr<pinn::Gpu> require_gpu() {
  std::string cause;
  std::unique_ptr<pinn::Gpu> gpu = pinn::open_cuda(cause);
  if (!gpu) throw InputError("--device cuda", cause, "use --device cpu");
  return gpu;
}

bool is_checkpoint(const io::Path& path) {
  try {
    return io::read_model(path).checkpoint.has_value();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

RunOptions allowing_resume(RunOptions run, const TrainingOptions& options) {
  const bool unfinished = std::filesystem::exists(run.folder / kCheckpointFile);
  if (options.resume && !unfinished) {
    throw InputError(run.folder.string(), "there is no unfinished run here", "leave out --resume");
  }
  if (unfinished && !options.resume && !is_checkpoint(run.folder / kCheckpointFile)) {
    throw InputError((run.folder / kCheckpointFile).string(),
                     "the run writes a file of this name, but this one is yours, or is damaged",
                     "move it, or choose another folder");
  }
  if (unfinished && !options.resume && !run.force) {
    throw InputError(run.folder.string(), "there is an unfinished run here",
                     "add --resume to go on with it, or --force to start again");
  }
  run.force = run.force || options.resume;
  return run;
}

io::Json settings_of(const TrainingOptions& options, const pinn::Recipe& recipe) {
  const std::vector<pinn::Matrix>& layers = recipe.windows.front().network.layers;
  return {
      {"recipe", options.recipe.kind == pinn::RecipeOptions::Kind::kPaper ? "paper" : "default"},
      {"device", options.recipe.for_gpu ? "cuda" : "cpu"},
      {"steps", recipe.steps},
      {"batch", io::or_null(options.recipe.batch)},
      {"width", layers.front().cols()},
      {"depth", layers.size() - 1},
      {"windows", recipe.windows.size()},
      {"train_every", options.train_every}};
}

std::vector<std::string> gate_names(const cells::CellModel& model) {
  std::vector<std::string> names;
  for (const cells::Variable& gate : model.variables.subspan(1)) names.emplace_back(gate.name);
  return names;
}

io::SavedModel saved_model(const LoadedProblem& loaded, pinn::Field field) {
  return {.field = std::move(field),
          .site_dimension = loaded.problem.recording.dimension,
          .gates = gate_names(loaded.problem.cells),
          .units = loaded.units,
          .recorded = loaded.layout};
}

Training::Training(LoadedProblem& loaded, const pinn::Recipe& recipe, const io::Json& settings,
                   const RunOptions& run, const RunFolder& folder, const TrainingOptions& options)
    : loaded_(loaded),
      path_(run.folder / kCheckpointFile),
      task_(task_of(settings, run, folder)),
      gpu_(options.recipe.for_gpu ? require_gpu() : nullptr),
      trainer_(loaded.problem, recipe, options.resume ? std::optional(load()) : std::nullopt,
               gpu_.get()) {
  folder.will_write({kModelFile});
}

pinn::TrainingState Training::load() {
  io::SavedModel model = io::read_model(path_);
  std::optional<io::Checkpoint>& saved = model.checkpoint;
  if (!saved) throw InputError(path_.string(), "this is a finished model, not a checkpoint");
  // An earlier release knew fewer settings, and kept its version with them.
  io::Json started = io::Json::parse(saved->task);
  started.erase("version");
  for (const auto& [name, value] : task_["settings"].items())
    started["settings"].emplace(name, io::Json(value));
  if (const io::Json changes = io::Json::diff(started, task_); !changes.empty()) {
    throw InputError(path_.string(),
                     fmt::format("the run was started with other {}", changes[0]["path"].dump()),
                     "resume with the same input and options");
  }
  // The networks know a mesh by these eigenfunctions, which another build may give other signs.
  loaded_.problem.domain = std::move(model.field.domain);
  return std::move(saved->state);
}

void Training::save() const {
  io::SavedModel model = saved_model(loaded_, trainer_.field());
  model.checkpoint = {io::to_text(task_), trainer_.state()};
  io::write_model(path_, model);
}

void Training::run(const Progress& progress, const std::function<void()>& then) {
  try {
    for (Stopwatch since_saved; !trainer_.finished();) {
      trainer_.train_round(progress);
      if (since_saved.seconds() < kSecondsBetweenCheckpoints) continue;
      save();
      since_saved = {};
    }
    then();
  } catch (const Interrupted&) {
    save();
    throw Interrupted(fmt::format("interrupted and saved at step {}; add --resume to go on",
                                  trainer_.state().step));
  }
}

void remove_checkpoint(const RunOptions& run) {
  std::filesystem::remove(run.folder / kCheckpointFile);
}

}  // namespace auricle::workflow
