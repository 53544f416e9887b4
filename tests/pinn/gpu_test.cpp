#include <gmock/gmock.h>

#include <numeric>

#include "emulated_gpu.hpp"
#include "geometry/shell.hpp"
#include "pinn/training/trainer.hpp"
#include "reference.hpp"

namespace auricle::pinn {
namespace {

struct GpuCase {
  std::string_view model;
  int dimension;  ///< Of a box, or 0 for a mesh.
  int width;
  int equation_points;
};

Problem gpu_problem(const GpuCase& shape) {
  Problem problem{.cells = cells::model_named(shape.model, "test"), .diffusion = 0.3};
  Box box{.axes = shape.dimension, .high = {2, 1, 3}, .fibres = {{1, 2, -1}, 0.25}};
  for (int i = shape.dimension; i < 3; ++i) box.fibres.direction[i] = box.high[i] = 0;
  problem.domain = {box};
  if (shape.dimension == 0)
    problem.domain = {Chart(shell_mesh(geometry::Shell{1, 1.5}, 0.7).mesh, 1)};
  problem.estimated = {problem.cells.values.size(), 0, 2};
  problem.recording.times = {0, 1, 3};
  Random random(3);
  for (int site = 0; site < 23; ++site) {
    problem.places.emplace_back(problem.domain.draw(random.index(kPatches), random));
    problem.recording.sites.push_back(problem.places.back()->position);
  }
  for (int i = 0; i < 69; ++i) problem.recording.values.push_back(i == 30 ? NAN : random.uniform());
  problem.initial_gates = {std::vector<float>(23, 0.7F)};
  problem.stimuli = {
      {.place = geometry::Ball{{}, 1.3}, .onsets = {0.5, 2}, .duration = 0.7, .value = 0.4}};
  return problem;
}

/// A few fixed points, which both devices take all of, so that their sums can be compared.
Recipe gpu_recipe(const Problem& problem, const GpuCase& shape) {
  Recipe recipe = choose_recipe(problem, {.steps = 100, .width = shape.width, .depth = 2}, 0);
  recipe.windows.resize(1);
  recipe.windows[0].time = problem.recording.time();
  // Clear of the cells' switches, where the least rounding could change the branch.
  recipe.windows[0].network.outputs[0] = {0.7F, 0.15F};
  recipe.fixed_points = {0, 0, 37, static_cast<std::size_t>(shape.equation_points)};
  recipe.batch.fill(1000);
  return recipe;
}

double distance(const Matrix& a, const Matrix& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.flat().size(); ++i)
    squares += std::pow(a.flat()[i] - b.flat()[i], 2);
  return std::sqrt(squares);
}

double size_of(const Matrix& m) { return distance(m, Matrix(m.rows(), m.cols())); }

struct Found {
  PerTerm<double> losses;
  std::vector<Matrix> gradient;
};

/// Each test runs on the emulator, and on a real GPU if there is one.
class OnGpu : public testing::TestWithParam<std::tuple<bool, GpuCase>> {
 protected:
  void SetUp() override {
    std::string cause;
    card = std::get<bool>(GetParam()) ? open_cuda(cause) : std::make_unique<gpu::EmulatedGpu>();
    if (!card) GTEST_SKIP() << cause;
    Random random(5);
    for (Matrix& layer : network().layers) {
      for (int j = 0; j < layer.cols(); ++j) layer[layer.rows() - 1][j] = random.uniform(-0.2, 0.2);
    }
    logs[0][0] = 0.3F;
  }

  Network& network() { return recipe.windows[0].network; }

  Found evaluate(Device& device) {
    const Sampler sampler(problem, recipe, problem.recording.time());
    const Objective objective(sampler, recipe, recipe.batch,
                              unknown_stratum_losses(sampler, recipe));
    std::vector<Matrix> unknowns = network().layers;
    unknowns.push_back(logs);
    Found found{.gradient = zeros_like(unknowns)};
    found.losses = device.loss_on(objective, network(), batch)(unknowns, found.gradient);
    return found;
  }

  Turn descend(Device& device, int steps) {
    const Sampler sampler(problem, recipe, problem.recording.time());
    const Snapshot first = Trainer(problem, recipe).state().now;
    Turn turn{0, network(), first.learners[0], first.estimates};
    const Objective objective(sampler, recipe, recipe.batch, turn.learner.stratum_losses);
    turn.learner.losses = device.descend(objective, std::vector(steps, Step{batch, 1e-3, 1e-2}),
                                         turn, [](int, const PerTerm<double>&) {});
    return turn;
  }

  /// In double precision, by finite differences.
  double reference_loss(const Physics& physics, const reference::Nudge& nudge) {
    const Sampler sampler(problem, recipe, problem.recording.time());
    const Fibres fibres = std::get<Box>(problem.domain.shape).fibres;
    Tile tile(network());
    Random unused(0);
    double sum = 0;
    for (const Term term : {kData, kStart, kWall, kEquations}) {
      tile.channels = sampler.channels(term);
      for (std::size_t i = 0; i < sampler.strata(term); ++i) {
        sampler.write(term, i, unused, tile, 0);
        sum += batch.weights[term] / sampler.strata(term) *
               reference::point_loss(network(), problem.cells, physics, fibres, tile, 0, nudge);
      }
    }
    return sum;
  }

  GpuCase shape = std::get<GpuCase>(GetParam());
  Problem problem = gpu_problem(shape);
  Recipe recipe = gpu_recipe(problem, shape);
  Matrix logs{1, 3};
  Batch batch{Random(1), {1, 0.5, 2, 0.1}};
  std::unique_ptr<Gpu> card;
};

/// The tensor cores keep ten bits, so each operand is off by up to 0.05%.
constexpr double kTf32Tolerance = 5e-3;

TEST_P(OnGpu, LossesAndGradientsAreThoseOfTheCpu) {
  const Found expected = evaluate(*cpu_device(problem, recipe));
  const Found found = evaluate(*gpu_device(problem, recipe, *card));
  for (int term = 0; term < kTermCount; ++term) {
    EXPECT_NEAR(found.losses[term], expected.losses[term], kTf32Tolerance * expected.losses[term]);
  }
  for (std::size_t l = 0; l < found.gradient.size(); ++l) {
    EXPECT_LT(distance(found.gradient[l], expected.gradient[l]),
              kTf32Tolerance * size_of(expected.gradient[l]))
        << "layer " << l;
  }
  if (shape.dimension == 0) return;  // The reference knows only boxes.

  const Physics physics = physics_at(problem, recipe, logs);
  const double total =
      std::inner_product(found.losses.begin(), found.losses.end(), batch.weights.begin(), 0.0);
  EXPECT_NEAR(total / reference_loss(physics, {}), 1, kTf32Tolerance);
  for (std::size_t l = 0; l < network().layers.size(); ++l) {
    const Matrix& slopes = found.gradient[l];
    const int row = slopes.rows() - 2;
    const int col = slopes.cols() - 1;
    const double rise = reference_loss(physics, {l, row, col, 1e-5}) -
                        reference_loss(physics, {l, row, col, -1e-5});
    EXPECT_NEAR(slopes[row][col], rise / 2e-5,
                kTf32Tolerance * size_of(slopes) / std::sqrt(slopes.rows()));
  }
}

TEST_P(OnGpu, FreshDrawsEstimateTheSameLosses) {
  recipe.fixed_points = {};
  recipe.batch.fill(1500);
  const Found expected = evaluate(*cpu_device(problem, recipe));
  const Found found = evaluate(*gpu_device(problem, recipe, *card));
  for (int term = 0; term < kTermCount; ++term) {
    // Four standard errors of the difference, if a point's loss varies by 1.5 times its mean.
    EXPECT_NEAR(found.losses[term], expected.losses[term], 0.22 * expected.losses[term]);
  }
}

TEST_P(OnGpu, DescendsAsTheCpuDoes) {
  for (const bool rotate : {false, true}) {
    recipe.optimiser.rotate = rotate;
    const Turn expected = descend(*cpu_device(problem, recipe), 10);
    const Turn found = descend(*gpu_device(problem, recipe, *card), 10);
    EXPECT_NEAR(found.learner.losses[kData] / expected.learner.losses[kData], 1, 0.05);
    EXPECT_LT(distance(found.estimates.logs, expected.estimates.logs),
              0.1 * size_of(expected.estimates.logs));
    for (std::size_t l = 0; l < network().layers.size() && !rotate; ++l) {
      EXPECT_LT(distance(found.network.layers[l], expected.network.layers[l]),
                0.05 * distance(network().layers[l], expected.network.layers[l]));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, OnGpu,
    testing::Combine(testing::Bool(), testing::Values(GpuCase{"aliev-panfilov", 1, 7, 1},
                                                      GpuCase{"fenton-karma", 2, 48, 29},
                                                      GpuCase{"mitchell-schaeffer", 2, 70, 12},
                                                      GpuCase{"bueno-orovio", 3, 32, 60},
                                                      GpuCase{"aliev-panfilov", 0, 16, 45})),
    [](const auto& each) {
      return fmt::format("{}{}", std::get<bool>(each.param) ? "Cuda" : "Emulated", each.index % 5);
    });

/// What does not depend on the shape.
class OnGpuOnce : public OnGpu {};

TEST_P(OnGpuOnce, AStepOfSoapIsTheCpus) {
  const Sampler sampler(problem, recipe, problem.recording.time());
  const Turn start = descend(*cpu_device(problem, recipe), 20);
  const Objective objective(sampler, recipe, recipe.batch, start.learner.stratum_losses);
  const auto step = [&](Device& device) {
    Turn turn = start;
    device.descend(objective, std::array{Step{batch, 1e-3, 0}}, turn, [](int, const auto&) {});
    return turn;
  };
  const Turn expected = step(*cpu_device(problem, recipe));
  const Turn found = step(*gpu_device(problem, recipe, *card));
  EXPECT_EQ(distance(found.estimates.logs, start.estimates.logs), 0);
  for (std::size_t l = 0; l < start.network.layers.size(); ++l) {
    EXPECT_LT(distance(found.network.layers[l], expected.network.layers[l]),
              0.2 * distance(start.network.layers[l], expected.network.layers[l]));
    for (const int side : {0, 1}) {
      const Matrix& covariance = expected.learner.moments[l].sides[side].covariance;
      EXPECT_LT(distance(found.learner.moments[l].sides[side].covariance, covariance),
                kTf32Tolerance *
                    distance(start.learner.moments[l].sides[side].covariance, covariance) * 4);
    }
  }
}

TEST_P(OnGpuOnce, StrataLearnTheirPointsLosses) {
  recipe.fixed_points = {};
  recipe.batch = {1000, 1000, 200, 16};
  const auto expected = descend(*cpu_device(problem, recipe), 1).learner.stratum_losses;
  const auto found = descend(*gpu_device(problem, recipe, *card), 1).learner.stratum_losses;
  EXPECT_THAT(found[kData], testing::Pointwise(testing::FloatNear(1e-3F), expected[kData]));
  EXPECT_THAT(found[kWall], testing::Each(testing::Gt(0)));
  EXPECT_EQ(std::ranges::count_if(found[kEquations], [](float loss) { return loss > 0; }), 16);
}

TEST_P(OnGpuOnce, ATrainerRunsToItsEndAndLowersTheLoss) {
  recipe = choose_recipe(problem, {RecipeOptions::Kind::kPaper, true, 200, 16, 8, 1}, 0);
  Trainer trainer(problem, recipe, {}, card.get());
  const double before = evaluate(*cpu_device(problem, recipe)).losses[kData];
  while (!trainer.finished()) trainer.train_round();
  EXPECT_THAT(trainer.state().stop_reason, testing::StartsWith("L-BFGS"));
  network() = trainer.field().windows[0].network;
  EXPECT_LT(evaluate(*cpu_device(problem, recipe)).losses[kData], before / 2);
}

INSTANTIATE_TEST_SUITE_P(Shapes, OnGpuOnce,
                         testing::Combine(testing::Bool(),
                                          testing::Values(GpuCase{"aliev-panfilov", 2, 20, 9})),
                         [](const auto& each) {
                           return std::get<bool>(each.param) ? "Cuda" : "Emulated";
                         });

class OnEmulator : public OnGpu {};

TEST_P(OnEmulator, NeitherTheOrderOfThreadsNorSpillingChangesABit) {
  recipe.fixed_points = {};
  recipe.batch.fill(70);
  const Turn expected = descend(*gpu_device(problem, recipe, *card), 2);
  gpu::EmulatedGpu other;
  other.backwards = true;
  other.shared_bytes = 1000;
  const Turn found = descend(*gpu_device(problem, recipe, other), 2);
  EXPECT_EQ(found.learner.stratum_losses, expected.learner.stratum_losses);
  for (std::size_t l = 0; l < found.network.layers.size(); ++l) {
    EXPECT_EQ(distance(found.network.layers[l], expected.network.layers[l]), 0);
  }
}

TEST_P(OnEmulator, TooLittleMemoryIsAClearError) {
  gpu::EmulatedGpu small;
  small.largest_allocation = 1000;
  EXPECT_THAT([&] { (void)gpu_device(problem, recipe, small); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("has no room")));
}

INSTANTIATE_TEST_SUITE_P(Shapes, OnEmulator,
                         testing::Values(std::tuple(false, GpuCase{"fenton-karma", 2, 40, 9})));

}  // namespace
}  // namespace auricle::pinn
