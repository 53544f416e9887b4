#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "pinn/held_out.hpp"
#include "pinn/training/lbfgs.hpp"
#include "pinn/training/trainer.hpp"

namespace auricle::pinn {
namespace {

RC_GTEST_PROP(Strata, WeightsUndoTheFavour, ()) {
  std::vector<float> losses(*rc::gen::inRange(1, 40));
  for (float& loss : losses) loss = std::pow(10.0F, *rc::gen::inRange(-6, 2));
  const Strata strata(losses);
  constexpr int kDraws = 100'000;
  Random random(0);
  std::vector<double> shares(losses.size());
  for (int i = 0; i < kDraws; ++i) {
    const Strata::Draw draw = Strata::draw(strata.deck(), i, kDraws, random);
    shares[draw.stratum] += static_cast<double>(draw.weight) * losses.size() / kDraws;
  }
  for (const double share : shares) RC_ASSERT(std::abs(share - 1) < 0.01);
}

/// Each value is its own index, or missing.
Recording gappy_recording() {
  Recording recording{.dimension = 2};
  Random random(*rc::gen::arbitrary<std::uint64_t>());
  recording.sites.resize(1 + random.index(200));
  for (Point& site : recording.sites) site = {random.uniform(), random.uniform(), 0};
  const double missing = std::pow(random.uniform(), 3);
  for (int frame = 0; frame < 9; ++frame) recording.times.push_back(frame);
  for (std::size_t i = 0; i < 9 * recording.sites.size(); ++i) {
    recording.values.push_back(random.uniform() < missing ? kMissing : i);
  }
  return recording;
}

RC_GTEST_PROP(Samples, NumberEachSampleOfAWindowOnce, ()) {
  const Recording recording = gappy_recording();
  const Samples owner(recording, {2, 6.5});
  const Samples::View samples = owner.view();
  std::vector<float> numbered;
  numbered.reserve(samples.size);
  for (std::size_t i = 0; i < samples.size; ++i) {
    numbered.push_back(recording.values[recording.index(samples[i].frame, samples[i].site)]);
  }
  std::ranges::sort(numbered);
  std::vector<float> present(&recording.values[recording.index(2, 0)],
                             &recording.values[recording.index(7, 0)]);
  std::erase_if(present, [](float value) { return std::isnan(value); });
  RC_ASSERT(numbered == present);
}

RC_GTEST_PROP(HeldOut, HidesSamplesAndPutsThemBack, (bool by_frame)) {
  const Recording whole = gappy_recording();
  Recording recording = whole;
  HeldOut held = by_frame ? HeldOut::all_but_every(3, recording)
                          : HeldOut::at_random(Random(1), 100, recording);
  for (std::size_t i = 0; i < whole.values.size(); ++i) {
    const bool is_hidden = std::isnan(recording.values[i]) && !std::isnan(whole.values[i]);
    RC_ASSERT(held.contains(i) == is_hidden);
    if (by_frame && i / whole.sites.size() % 3 != 0) RC_ASSERT(std::isnan(recording.values[i]));
  }
  held.restore(recording);
  for (std::size_t i = 0; i < whole.values.size(); ++i) {
    RC_ASSERT(std::isnan(whole.values[i]) || recording.values[i] == whole.values[i]);
  }
}

/// The squared size of A (W - 1), where A's rows are close to parallel.
double ill_conditioned(const Matrix& w, Matrix& gradient) {
  double loss = 0;
  for (int j = 0; j < w.cols(); ++j) {
    double sum = 0;
    for (int i = 0; i < w.rows(); ++i) sum += (i + 1) * (w[i][j] - 1);
    loss += sum * sum;
    for (int i = 0; i < w.rows(); ++i) {
      loss += 1e-3 * std::pow(w[i][j] - 1, 2);
      gradient[i][j] = 2 * (i + 1) * sum + 2e-3 * (w[i][j] - 1);
    }
  }
  return loss;
}

TEST(Optimiser, RotationBeatsAdamOnAnIllConditionedProblem) {
  const auto final_loss = [](bool rotate) {
    Random random(1);
    Matrix w = glorot_layers(5, 1, 0, 4, random).front();
    Moments moments = first_moments(w);
    Optimiser optimiser({.rotate = rotate}, w);
    for (int step = 0; step < 500; ++step) {
      ill_conditioned(w, optimiser.gradient());
      optimiser.step(0.2F * (500 - step) / 500, moments, w);
    }
    return ill_conditioned(w, optimiser.gradient());
  };
  EXPECT_LT(final_loss(true), final_loss(false) / 100);
}

TEST(Lbfgs, FindsTheMinimum) {
  std::vector<Matrix> unknowns{Matrix(6, 4)};
  static_cast<void>(minimise_lbfgs(
      [](const auto& at, auto& gradient) { return ill_conditioned(at[0], gradient[0]); }, 100,
      unknowns));
  for (int i = 0; i < 6; ++i) EXPECT_NEAR(unknowns[0][i][2], 1, 1e-3);
}

/// Aliev-Panfilov without recovery has an exact front.
double exact_front(double x, double t) {
  const double steepness = std::sqrt(8 / (2 * 0.1));
  return 1 / (1 + std::exp(steepness * (x - 1.5 - std::sqrt(2 * 8 * 0.1) * (0.5 - 0.01) * t)));
}

Problem front_problem() {
  Problem problem{.cells = cells::model_named("aliev-panfilov", "test"),
                  .diffusion = 0.1,
                  .domain = {Box{.axes = 1, .high = {8}}},
                  .recording = {.dimension = 1, .times = {0, 4, 8}}};
  for (const char* name : {"epsilon", "mu1"}) problem.cells.set(name, 0, "test");
  for (int i = 0; i < 80; ++i) {
    problem.recording.sites.emplace_back(0.05 + 0.1 * i);
    problem.places.push_back(problem.domain.locate(problem.recording.sites.back()));
  }
  for (const double t : problem.recording.times) {
    for (const Point& site : problem.recording.sites)
      problem.recording.values.push_back(exact_front(site[0], t));
  }
  problem.initial_gates = {std::vector<float>(80)};
  return problem;
}

TEST(Trainer, RecoversAnExactFrontAndItsDiffusionFromThreeFrames) {
  Problem problem = front_problem();
  problem.diffusion = 0.16;
  problem.estimated = {problem.cells.values.size()};
  const Recipe recipe = choose_recipe(problem, {.steps = 2000, .width = 32, .depth = 3}, 0);
  Trainer trainer(problem, recipe);
  while (!trainer.finished()) trainer.train_round();

  EXPECT_NEAR(trainer.physics().parameters.back(), 0.1, 0.001);
  const auto between = predict(trainer.field(), problem.places, std::array{6.0}, 1).front();
  for (std::size_t s = 0; s < between.size(); ++s) {
    EXPECT_NEAR(between[s], exact_front(problem.recording.sites[s][0], 6), 0.01);
  }
}

TEST(Trainer, ReturnsToTheBestStateAfterNan) {
  const Problem problem = front_problem();
  const Recipe recipe = choose_recipe(problem, {.steps = 600, .width = 16, .depth = 2}, 0);
  Trainer first(problem, recipe);
  first.train_round();
  TrainingState spoilt = first.state();
  spoilt.now.learners[0].layers[1][0][0] = NAN;

  Trainer second(problem, recipe, spoilt);
  second.train_round();
  EXPECT_EQ(second.state().recoveries, 1);
  EXPECT_EQ(second.state().now.learners[0].layers[1][0][0],
            first.state().now.learners[0].layers[1][0][0]);
  while (!second.finished()) second.train_round();
  EXPECT_EQ(second.state().step, 600);
  EXPECT_LT(second.state().history.back().losses[kData],
            first.state().history.back().losses[kData]);
}

}  // namespace
}  // namespace auricle::pinn
