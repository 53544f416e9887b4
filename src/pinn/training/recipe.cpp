#include "pinn/training/recipe.hpp"

#include <algorithm>
#include <limits>

#include "pinn/training/survey.hpp"

namespace auricle::pinn {
namespace {

constexpr double kWarmUpSteps = 200;
/// The share of the steps over which the physics comes in. Too early, it holds the network at rest.
constexpr double kPhysicsRamp = 0.3;
/// The share of the steps over which the rate falls to zero.
constexpr double kDecay = 0.7;

/// For equal work, several small networks fit a long recording far better than one of any size.
constexpr double kActivationsPerWindow = 1.2;

Affine onto_unit_range(const Interval& time) {
  return {.offset = static_cast<float>(-(time.begin + time.end) / time.length()),
          .scale = static_cast<float>(2 / time.length())};
}

/// Low frequencies: they carry what sparse data can pin down, and the layers make the fronts.
Encoder random_waves(const Domain& domain, const Interval& time, double frames, Random& random) {
  constexpr int kWaves = 32;
  constexpr double kRadians = 2;  // Over half the domain, or half the window.
  // Waves that turn between two frames let the network wander there, and it may never come back.
  const double in_time = std::min(kRadians, 0.25 * frames);
  Encoder encoder{.inputs = domain.normalisation()};
  encoder.inputs.push_back(onto_unit_range(time));
  const int inputs = static_cast<int>(encoder.inputs.size());
  encoder.frequencies = Matrix(inputs, kWaves);
  for (int i = 0; i < inputs; ++i) {
    const double spread = i + 1 < inputs ? kRadians / std::sqrt(domain.dimension()) : in_time;
    for (int wave = 0; wave < kWaves; ++wave)
      encoder.frequencies[i][wave] = spread * random.normal();
  }
  return encoder;
}

/// sin x, sin 2x and so on of each unscaled input.
Encoder harmonics(const Domain& domain, int count) {
  const int inputs = static_cast<int>(domain.normalisation().size()) + 1;
  Encoder encoder{.inputs = std::vector<Affine>(inputs),
                  .frequencies = Matrix(inputs, inputs * count),
                  .cosines = false};
  for (int i = 0; i < inputs; ++i) {
    for (int k = 0; k < count; ++k) encoder.frequencies[i][k * inputs + i] = k + 1;
  }
  return encoder;
}

Network untrained(Encoder encoder, int width, int depth, std::vector<Affine> outputs,
                  Random& random) {
  auto layers = glorot_layers(encoder.features(), width, depth, std::ssize(outputs), random);
  return {
      .encoder = std::move(encoder), .layers = std::move(layers), .outputs = std::move(outputs)};
}

Recipe default_recipe(const Problem& problem, const RecipeOptions& options, Random random) {
  const std::vector<Excursion> cell = action_potential(problem.cells);
  // More steps beat larger batches, down to where the optimiser costs a quarter of the kernel.
  // On a GPU, that is where each multiprocessor gets two tiles.
  const std::size_t batch = options.batch.value_or(options.for_gpu ? 2560 : 384);
  const int width = options.width.value_or(options.for_gpu ? 64 : 48);
  // A wall's slope is weighed by the square of a front's width, and so is as free of units as the
  // scaled residuals are.
  const double square_width = problem.diffusion / cell.front().rate;
  constexpr int kSteps = 14'000;
  Recipe recipe{.steps = options.steps.value_or(kSteps),
                .usual_steps = kSteps,
                .batch = {(3 * batch + 1) / 2, (batch + 3) / 4, (batch + 3) / 4, batch},
                .weights = {1, 0.1, 0.008 * square_width, 0.008},
                .sharpness = 5,
                .rate = 5e-3,
                .scheduled = true};
  std::vector<Affine> outputs;
  for (std::size_t v = 0; v < cell.size(); ++v) {
    // A gate that the parameters freeze has no scale of its own.
    const bool frozen = cell[v].high - cell[v].low < 1e-6;
    recipe.residual_scales[v] = 1 / cell[frozen ? 0 : v].rate;
    outputs.push_back({.offset = static_cast<float>((cell[v].low + cell[v].high) / 2),
                       .scale = static_cast<float>(std::max(0.1, cell[v].high - cell[v].low) /
                                                   (v == 0 ? 2 : 1))});
  }

  const Interval time = problem.recording.time();
  const double windows =
      std::max(1.0, std::round(activations_per_site(problem.recording) / kActivationsPerWindow));
  // Slowly enough for the network to keep up. A D that outruns it falls towards 0.
  recipe.parameter_rate = std::min(1e-2, 50 / (recipe.steps * windows));
  const double frames = frames_with_samples(problem.recording) / windows;
  recipe.overlap = 0.08 * time.length() / windows;
  for (int w = 0; w < windows; ++w) {
    const Interval part{std::lerp(time.begin, time.end, w / windows),
                        std::lerp(time.begin, time.end, (w + 1) / windows)};
    recipe.windows.push_back({part, untrained(random_waves(problem.domain, part, frames, random),
                                              width, options.depth.value_or(5), outputs, random)});
  }
  return recipe;
}

/// Chiu et al. (2024), as written.
Recipe paper_recipe(const Problem& problem, const RecipeOptions& options, Random random) {
  constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
  const bool in_3d = problem.domain.dimension() == 3;
  constexpr int kSteps = 150'000;
  Recipe recipe{.steps = options.steps.value_or(kSteps),
                .usual_steps = kSteps,
                .batch = {kAll, kAll, kAll, kAll},
                .fixed_points = {0, 0, in_3d ? 4'000U : 1'000U, in_3d ? 40'000U : 30'000U},
                .optimiser = {.rotate = false, .momentum_decay = 0.9F, .variance_decay = 0.999F},
                .rate = 5e-4,
                .parameter_rate = 5e-4};
  recipe.polish_iterations = recipe.steps / (options.batch ? 100 : 10);
  if (const std::size_t batch = options.batch.value_or(0)) {
    recipe.batch = {(batch + 1) / 2, (batch + 7) / 8, (batch + 7) / 8, batch};
  }
  // L-BFGS cannot bear a changing batch, so it gets one large one.
  for (int term = 0; term < kTermCount; ++term) {
    recipe.polish_batch[term] = options.batch ? 32 * recipe.batch[term] : kAll;
  }
  const int depth = options.depth.value_or(4);
  recipe.windows = {{problem.recording.time(),
                     untrained(harmonics(problem.domain, depth), options.width.value_or(32), depth,
                               std::vector<Affine>(problem.cells.variables.size()), random)}};
  return recipe;
}

}  // namespace

PerTerm<double> Recipe::weights_at(int step, const PerTerm<double>& losses) const {
  if (!scheduled) return weights;
  // The noisier the data, the more the equations must hold the field to its course.
  constexpr double kCleanError = 0.014;
  constexpr double kNoisyError = 0.05;
  const double error = std::clamp(std::sqrt(losses[kData]), kCleanError, kNoisyError);
  const double ramp = std::min(1.0, step / (kPhysicsRamp * steps));
  const double usual = ramp * std::pow(error / kCleanError, 2);
  // Late steps go to learning the noise, unless the equations' hold keeps tightening. But where the
  // network cannot meet them cheaply, it would give up the data instead.
  const double lateness = std::max(0.0, static_cast<double>(step) / steps - kPhysicsRamp);
  const double tight = usual * (1 + 8 * lateness * std::max(0.0, 2 * error / kNoisyError - 1));
  const double affordable = 0.15 * error * error / (weights[kEquations] * losses[kEquations]);
  const double physics = std::clamp(affordable, usual, tight);
  return {weights[kData], ramp * weights[kStart], physics * weights[kWall],
          physics * weights[kEquations]};
}

double Recipe::rate_shape_at(int step) const {
  const double done = (step + 0.5) / steps;
  return scheduled ? std::min({(step + 0.5) / kWarmUpSteps, 1.0, (1 - done) / kDecay}) : 1;
}

bool Recipe::estimates_move_at(int step) const {
  return !scheduled || step >= kPhysicsRamp * steps;
}

Recipe choose_recipe(const Problem& problem, const RecipeOptions& options, std::uint64_t seed) {
  const Random random(seed + 1);
  Recipe recipe = options.kind == RecipeOptions::Kind::kPaper
                      ? paper_recipe(problem, options, random)
                      : default_recipe(problem, options, random);
  recipe.seed = seed;
  return recipe;
}

}  // namespace auricle::pinn
