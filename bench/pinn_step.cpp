// Times one unit of PINN work on the training kernel: the Fenton-Karma residual loss of a plain
// tanh network on a sheet, its gradient for the weights, and a step of gradient descent. The GPU
// does a little more: it draws its points afresh, and its step is Adam's.
//
// Usage: pinn_step WIDTHxDEPTHxBATCH... [--all-targets | --device cuda]
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "core/progress.hpp"
#include "core/simd.hpp"
#include "core/threads.hpp"
#include "pinn/gpu/gpu.hpp"
#include "pinn/kernel/crew.hpp"
#include "pinn/training/trainer.hpp"

namespace {

using namespace auricle;
using namespace auricle::pinn;

constexpr int kInputs = 3;  // x, y, t
constexpr int kChannels = equation_channels(2);
constexpr int kPerTile = Tile::capacity(kChannels);

struct Size {
  int width;
  int depth;
  int batch;
};

Network plain_network(const Size& size) {
  Random random(0);
  return {.encoder = {.inputs = std::vector<Affine>(kInputs)},
          .layers = glorot_layers(kInputs, size.width, size.depth, 3, random),
          .outputs = std::vector<Affine>(3)};
}

class Work {
 public:
  explicit Work(const Size& size) : network_(plain_network(size)), points_(size.batch) {
    Random random(1);
    for (auto& point : points_) std::ranges::generate(point, [&] { return random.uniform(); });
    const auto model = cells::model_named("fenton-karma", "pinn_step");
    physics_ = {.equations = model.equations, .parameters = model.values};
    physics_.parameters.push_back(model.default_diffusion);
  }

  void step() {
    crew_.for_each_tile((points_.size() + kPerTile - 1) / kPerTile,
                        [&](std::size_t index, Tile& tile, Workspace& work) {
                          fill(index * kPerTile, tile);
                          forward(network_, tile, work);
                          score(physics_, tile, work);
                          backward(network_, transposed_, tile, work);
                        });
    parallel_for(gradient_.size(), [&](std::size_t l) {
      crew_.collect(l, gradient_[l]);
      const std::span<float> weights = network_.layers[l].flat();
      std::ranges::transform(weights, gradient_[l].flat(), weights.begin(),
                             [](float weight, float slope) { return weight - 1e-6F * slope; });
      transpose(network_.layers[l], transposed_[l]);
    });
  }

 private:
  void fill(std::size_t first, Tile& tile) const {
    tile.channels = kChannels;
    tile.points = std::min<int>(kPerTile, points_.size() - first);
    for (int p = 0; p < tile.points; ++p) {
      std::ranges::copy(points_[first + p], tile.inputs[p * kChannels]);
      tile.inputs[p * kChannels + kTimeChannel][2] = 1;
      tile.inputs[p * kChannels + kFirstSpaceChannel][0] = 1;
      tile.inputs[p * kChannels + kFirstSpaceChannel + 1][1] = 1;
      tile.weights[p] = 1.0F / points_.size();
      tile.forcing[p] = {.obeys = 1};
    }
  }

  Network network_;
  std::vector<std::array<float, kInputs>> points_;
  Physics physics_;
  std::vector<Matrix> transposed_ = transposed_layers(network_);
  std::vector<Matrix> gradient_ = zeros_like(network_.layers);
  Crew crew_{network_};
};

/// The median of nine timings. `work` returns how many steps it took.
double steps_per_second(const std::function<int()>& work) {
  std::array<double, 9> rates{};
  for (double& rate : rates) {
    const Stopwatch stopwatch;
    double steps = 0;
    while (stopwatch.seconds() < 0.04) steps += work();
    rate = steps / stopwatch.seconds();
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

double steps_per_second_on_cpu(const Size& size) {
  Work work(size);
  return steps_per_second([&] {
    work.step();
    return 1;
  });
}

double steps_per_second_on_gpu(const Size& size) {
  std::string cause;
  const std::unique_ptr<Gpu> gpu = open_cuda(cause);
  if (!gpu) throw InputError("--device cuda", cause);
  const Problem problem{.cells = cells::model_named("fenton-karma", "pinn_step"),
                        .diffusion = 0.1,
                        .domain = {Box{.axes = 2, .high = {1, 1}}},
                        .recording = {.times = {0, 1}}};
  const Recipe recipe{.windows = {{{0, 1}, plain_network(size)}},
                      .steps = 100'000'000,
                      .batch = {0, 0, 0, static_cast<std::size_t>(size.batch)},
                      .optimiser = {.rotate = false},
                      .rate = 1e-6};
  Trainer trainer(problem, recipe, {}, gpu.get());
  return steps_per_second([&] {
    const int before = trainer.state().step;
    trainer.train_round();
    if (trainer.state().recoveries > 0) throw std::runtime_error("the loss turned NaN");
    return trainer.state().step - before;
  });
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> words(argv + 1, argv + argc);
  const bool all_targets = std::erase(words, "--all-targets") > 0;
  std::erase(words, "--device");
  std::erase(words, "cpu");
  const bool on_gpu = std::erase(words, "cuda") > 0;
  if (words.empty()) words.emplace_back();
  for (const std::string& word : words) {
    Size size{};
    if (std::sscanf(word.c_str(), "%4dx%2dx%9d", &size.width, &size.depth, &size.batch) != 3 ||
        std::min({size.width, size.depth, size.batch}) < 1) {
      throw InputError("pinn_step", fmt::format("'{}' is not WIDTHxDEPTHxBATCH", word));
    }
    const auto report = [&](std::string_view name) {
      const double steps = on_gpu ? steps_per_second_on_gpu(size) : steps_per_second_on_cpu(size);
      fmt::print("{} {} {:.4g} points/s\n", name, word, steps * size.batch);
    };
    all_targets ? for_each_simd_target(report) : report("auricle");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
