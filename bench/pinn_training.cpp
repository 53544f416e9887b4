// Sets a whole training step of the default recipe beside the kernel's share of it, and the kernel
// beside the cores' peak. The recording is a synthetic spiral of the benchmark cases' size.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "core/threads.hpp"
#include "pinn/kernel/crew.hpp"
#include "pinn/training/trainer.hpp"

namespace {

using namespace auricle;
using namespace auricle::pinn;

Problem spiral_problem() {
  Problem problem{.cells = cells::model_named("fenton-karma", "pinn_training"),
                  .diffusion = 0.1,
                  .domain = {Box{.axes = 2, .low = {-15, -15}, .high = {15, 15}}}};
  Recording& recording = problem.recording;
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x) recording.sites.emplace_back(0.3 * x - 14.85, 0.3 * y - 14.85);
  }
  for (const Point& site : recording.sites) problem.places.push_back(problem.domain.locate(site));
  for (int t = 0; t <= 150; t += 5) {
    recording.times.push_back(t);
    for (const Point& site : recording.sites) {
      const double phase = std::atan2(site[1], site[0]) + norm(site) / 5 - t / 15.0;
      recording.values.push_back(0.5 + 0.5 * std::tanh(5 * std::sin(phase)));
    }
  }
  return problem;
}

double median_seconds(const std::function<void()>& work) {
  std::array<double, 15> seconds{};
  for (double& each : seconds) {
    const Stopwatch stopwatch;
    work();
    each = stopwatch.seconds();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

/// The kernel alone, on a step's tiles filled beforehand.
double kernel_seconds(const Problem& problem, const Recipe& recipe, const Trainer& trainer) {
  const Network network = trainer.field().windows.back().network;
  const std::vector<Matrix> transposed = transposed_layers(network);
  const Physics physics = trainer.physics();
  const Sampler sampler(problem, recipe, recipe.windows.back().time);
  Random random(0);
  std::vector<Tile> tiles;
  for (const Term term : {kEquations, kData, kStart, kWall}) {
    const int channels = sampler.channels(term);
    for (std::size_t p = 0; p < recipe.batch[term]; ++p) {
      if (p % Tile::capacity(channels) == 0) tiles.emplace_back(network).channels = channels;
      Tile& tile = tiles.back();
      tile.weights[tile.points] = 1;
      sampler.write(term, random.index(sampler.strata(term)), random, tile, tile.points++);
    }
  }
  Crew crew(network);
  constexpr int kRepeats = 100;
  const auto pass = [&](std::size_t index, Tile& /*own*/, Workspace& work) {
    const Tile& tile = tiles[index % tiles.size()];
    forward(network, tile, work);
    score(physics, tile, work);
    backward(network, transposed, tile, work);
  };
  return median_seconds([&] { crew.for_each_tile(kRepeats * tiles.size(), pass); }) / kRepeats;
}

/// Products small enough to stay in L1, which is as near as code comes to the arithmetic's limit.
double peak_flops() {
  constexpr int kRepeats = 5000;
  constexpr int kRows = 24;
  constexpr int kSize = 64;
  const double seconds = median_seconds([] {
    parallel_for(thread_count(), [](std::size_t /*thread*/) {
      const Matrix a(kRows, kSize);
      const Matrix b(kSize, kSize);
      Matrix c(kRows, kSize);
      for (int i = 0; i < kRepeats; ++i) multiply(whole(a), b, c);
    });
  });
  return 2.0 * kRows * kSize * kSize * kRepeats * thread_count() / seconds;
}

}  // namespace

int main() try {
  const Problem problem = spiral_problem();
  const Recipe recipe = choose_recipe(problem, {}, 0);
  Trainer trainer(problem, recipe);
  const double round = median_seconds([&] {
    for (std::size_t w = 0; w < recipe.windows.size(); ++w) trainer.train_round();
  });
  const double step = round / trainer.state().history.front().step / recipe.windows.size();
  const double kernel = kernel_seconds(problem, recipe, trainer);
  fmt::print("whole step {:.0f} us, kernel {:.0f} us: {:.2f}x\n", 1e6 * step, 1e6 * kernel,
             step / kernel);
  fmt::print("peak {:.0f} GFLOP/s on {} threads\n", peak_flops() / 1e9, thread_count());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
