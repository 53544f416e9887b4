#include <gtest/gtest.h>

#include "calibration/shooting.hpp"
#include "core/simd.hpp"
#include "geometry/shell.hpp"
#include "pinn/training/recipe.hpp"
#include "simulation/simulate.hpp"

namespace auricle::calibration {
namespace {

using Kind = geometry::Stimulus::Kind;

Vector random_vector(Eigen::Index size, Random& random) {
  Vector values(size);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

/// A sheet that is reset to rest and then paced from a corner, with a current and with a clamp.
pinn::Problem paced(std::string_view model, pinn::Domain domain, std::vector<Point> sites) {
  pinn::Problem problem{.cells = cells::model_named(model, "test"),
                        .diffusion = 0.3,
                        .domain = std::move(domain),
                        .recording = {.sites = std::move(sites), .times = {0, 1, 2.5, 4}}};
  problem.recording.values.assign(4 * problem.recording.sites.size(), 0.1F);
  problem.recording.values[problem.recording.index(1, 3)] = pinn::kMissing;
  const Point corner = problem.recording.sites.front();
  problem.stimuli = {{Kind::kClamp, geometry::Ball{corner, 1.2}, {0.2}, 0.5, 1},
                     {Kind::kCurrent, geometry::Ball{corner, 2}, {1.5}, 0.3, 0.2}};
  problem.estimated = {0, 2, along_index(problem.cells)};
  return problem;
}

pinn::Problem on_sheet(std::string_view model) {
  const geometry::Grid grid{.dimension = 2, .cells = {21, 14, 1}, .spacing = {0.3, 0.3, 1}};
  const pinn::Box box{.axes = 2, .high = {6.3, 4.2}, .fibres = {{1, 0.5}, 0.5}};
  return paced(model, {box}, simulation::sites_of(grid));
}

pinn::Problem on_sphere() {
  geometry::Mesh mesh = geometry::icosphere(4);
  for (Point& node : mesh.nodes) node = 2 * node;
  return paced("aliev-panfilov", {pinn::Chart(mesh, 1)}, mesh.nodes);
}

/// Shooting from a field that is at rest: an untrained network with its outputs turned down.
struct Bench {
  Bench(pinn::Problem source, Options options)
      : problem(std::move(source)),
        task(problem, options),
        basis(task.setup.domain),
        field{problem.domain, pinn::choose_recipe(problem, {}, 0).windows},
        at{task.logs_of(parameters_of(task.setup)),
           {Vector::Zero(HiddenState::size(task, basis))}} {
    for (std::size_t v = 0; v < problem.cells.variables.size(); ++v) {
      field.windows[0].network.outputs[v] = {.offset = v == 0 ? 0 : 0.1F + 0.7F * rest(v),
                                             .scale = 0};
    }
    shooting.emplace(task, basis, field, task.setup, std::array{Frames{0, 4}},
                     Shooting::Derivatives::kYes);
  }

  [[nodiscard]] float rest(std::size_t v) const { return problem.cells.variables[v].rest; }

  /// The relative error of a tangent against central differences.
  double tangent_error(const Shooting::Direction& direction, double step) {
    Estimate change{0 * at.logs, {direction.hidden}};
    if (direction.parameter) change.logs[*direction.parameter] = 1;
    const Vector difference = shooting->run(at.plus(-step, change), kGain)[0] -
                              shooting->run(at.plus(step, change), kGain)[0];
    (void)shooting->run(at, kGain);
    const Vector tangent = shooting->push(0, std::array{direction})[0];
    return (tangent - difference / (2 * step)).norm() / tangent.norm();
  }

  void expect_right_derivatives(double tolerance, double step = 0.01) {
    Random random(1);
    const Vector hidden = random_vector(at.hidden[0].size(), random);
    EXPECT_LT(tangent_error({hidden}, step), tolerance);
    for (std::size_t p = 0; p < task.estimated.size(); ++p) {
      EXPECT_LT(tangent_error({0 * hidden, p}, step), tolerance) << "parameter " << p;
    }
    const Vector image = shooting->push(0, std::array{Shooting::Direction{hidden}})[0];
    const Vector weights =
        image + 0.1F * image.norm() * random_vector(image.size(), random).normalized();
    EXPECT_NEAR(shooting->pull(0, weights).hidden.dot(hidden) / weights.dot(image), 1, 1e-3);
  }

  static constexpr float kGain = 0.05F;
  pinn::Problem problem;
  Task task;
  Basis basis;
  pinn::Field field;
  Estimate at;
  std::optional<Shooting> shooting;
};

/// Steps this long take several stages.
Options fixed(int refine) { return {.solver = {.refine = refine, .time_step = 0.03}}; }

TEST(Derivatives, MatchFiniteDifferencesOnEveryInstructionSet) {
  Options options = fixed(2);
  options.estimate_across = true;
  for_each_simd_target([&](std::string_view) {
    Bench(on_sheet("aliev-panfilov"), options).expect_right_derivatives(5e-3);
  });
}

TEST(Derivatives, IncludeTheJumpsAtSwitches) {
  for (const auto* model : {"fenton-karma", "mitchell-schaeffer"}) {
    SCOPED_TRACE(model);
    // A switch acts only at whole stages, so a difference must span many crossings.
    Bench(on_sheet(model), fixed(2)).expect_right_derivatives(0.05, 0.05);
  }
}

TEST(Derivatives, MatchOnACurvedMeshWithUnevenMasses) {
  Bench(on_sphere(), fixed(3)).expect_right_derivatives(5e-3);
}

TEST(Derivatives, MatchForAMapOfDiffusion) {
  Options options = fixed(2);
  options.map_diffusion = true;
  for (const pinn::Problem& problem : {on_sheet("aliev-panfilov"), on_sphere()}) {
    Bench bench(problem, options);
    Random random(2);
    bench.at.hidden[0] = 0.3F * random_vector(bench.at.hidden[0].size(), random);
    bench.expect_right_derivatives(5e-3);
  }
}

TEST(Derivatives, MatchForAMapTogetherWithTheShareAcrossFibres) {
  Options options = fixed(2);
  options.map_diffusion = options.estimate_across = true;
  Bench(on_sheet("aliev-panfilov"), options).expect_right_derivatives(5e-3);
}

TEST(Derivatives, FollowASampleThroughItsCorrection) {
  Bench bench(on_sheet("aliev-panfilov"), fixed(1));
  const std::size_t sample = bench.problem.recording.index(1, 47);
  const auto sum_with = [&](float value) {
    bench.problem.recording.values[sample] = value;
    const Vector residuals = bench.shooting->run(bench.at, 0.5F)[0];
    return -residuals.tail(residuals.size() / 2).cast<double>().sum();
  };
  const double slope = (sum_with(0.12F) - sum_with(0.08F)) / 0.04;
  (void)sum_with(0.1F);
  Vector weights = Vector::Zero(bench.problem.recording.values.size());
  weights.tail(weights.size() / 2).setOnes();
  EXPECT_NEAR(bench.shooting->pull(0, weights).samples[sample] / slope, 1, 0.01);
}

TEST(Shot, WithoutCorrectionsIsTheSimulator) {
  pinn::Problem problem = on_sheet("fenton-karma");
  problem.recording.times = {0, 1, 2, 3};
  std::ranges::fill(problem.recording.values, 0);
  Task task(problem, fixed(3));
  const Rig rig(task.setup, problem.recording, task.reach);
  State rest(3, rig.tissue.nodes);
  rest[1].setOnes();
  rest[2].setOnes();
  const Dynamics dynamics = rig.dynamics(task.setup.model, task.setup.diffusion);
  const Vector predicted = -Shot(rig, {0, 4}, 5).run(dynamics, rest, 0);

  std::vector<float> simulated;
  (void)simulate(task.setup, [&](const simulation::Frame& frame) {
    simulated.insert(simulated.end(), frame.variables[0].begin(), frame.variables[0].end());
  });
  ASSERT_EQ(std::ssize(simulated), predicted.size());
  EXPECT_GT(predicted.mean(), 0.1);
  EXPECT_LT(
      (predicted - Eigen::Map<Vector>(simulated.data(), predicted.size())).cwiseAbs().maxCoeff(),
      1e-4);
}

}  // namespace
}  // namespace auricle::calibration
