#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/simd.hpp"
#include "pinn/field.hpp"
#include "reference.hpp"

namespace auricle::pinn {
namespace {

using reference::Nudge;

void fill_randomly(Matrix& m, double size, Random& random) {
  for (int i = 0; i < m.rows(); ++i) {
    for (int j = 0; j < m.cols(); ++j) m[i][j] += random.uniform(-size, size);
  }
}

RC_GTEST_PROP(Multiply, MatchesTheDefinitionForAnyShape, ()) {
  const int rows = *rc::gen::inRange(1, 30);
  const int inner = *rc::gen::inRange(1, 20);
  const int cols = *rc::gen::inRange(1, 130);
  Random random(*rc::gen::arbitrary<unsigned>());
  Matrix a(inner, rows);
  Matrix b(inner, cols);
  Matrix start(rows, cols);
  for (Matrix* m : {&a, &b, &start}) fill_randomly(*m, 1, random);
  for_each_simd_target([&](std::string_view /*target*/) {
    Matrix c = start;
    multiply(whole(a).transposed(), b, c, Into::kAdd);
    for (int n = 0; n < rows * cols; ++n) {
      double expected = start[n / cols][n % cols];
      for (int k = 0; k < inner; ++k) expected += a[k][n / cols] * b[k][n % cols];
      RC_ASSERT(std::abs(c[n / cols][n % cols] - expected) < 1e-5);
    }
  });
}

struct KernelCase {
  std::string_view model;
  int dimension;
  int width;
  int waves;
  int points;
};

class Kernel : public testing::TestWithParam<KernelCase> {
 protected:
  Kernel() {
    fill_randomly(network.encoder.frequencies, 1.5, random);
    network.layers = glorot_layers(network.encoder.features(), GetParam().width, 3,
                                   std::ssize(model.variables), random);
    for (Matrix& layer : network.layers) fill_randomly(layer, 0.05, random);
    physics.parameters.push_back(0.3);
    for (std::size_t p = 0; p < physics.parameters.size(); ++p) physics.estimated.push_back(p);
    for (int i = dimension; i < 3; ++i) box.fibres.direction[i] = box.high[i] = 0;
  }

  /// A tile of random points for the loss that has this many channels.
  Tile tile_of(int channels) {
    Tile tile(network);
    tile.channels = channels;
    tile.points = std::min(GetParam().points, Tile::capacity(channels));
    for (int p = 0; p < tile.points; ++p) {
      const JetRows rows = start_point(tile, p, random.uniform());
      channels == 2 ? box.write_wall(random, rows) : box.write(box.draw(p * 10, random), rows);
      tile.weights[p] = random.uniform(0.5, 2);
      tile.targets[p] = {0.3F, p % 2 == 0 ? 0.7F : NAN, NAN, NAN};
      tile.forcing[p] = {.current = 0.1F * (p % 3), .obeys = 1};
      if (p == 2) tile.forcing[p] = {.held = 1, .level = 0.9F};
      if (p == 3) tile.forcing[p] = {.held = 1, .level = 0.2F, .frees_gates = 1};
    }
    return tile;
  }

  [[nodiscard]] double loss(const Tile& tile, const Physics& with, const Nudge& nudge = {}) const {
    double sum = 0;
    for (int p = 0; p < tile.points; ++p)
      sum +=
          tile.weights[p] * reference::point_loss(network, model, with, box.fibres, tile, p, nudge);
    return sum;
  }

  /// Runs the whole kernel on each instruction set, and lets `check` see what it left.
  void on_every_target(const Tile& tile,
                       const std::function<void(const Workspace&, double)>& check) const {
    for_each_simd_target([&](std::string_view target) {
      SCOPED_TRACE(target);
      Workspace work(network);
      forward(network, tile, work);
      const double total = score(physics, tile, work);
      backward(network, transposed_layers(network), tile, work);
      check(work, total);
    });
  }

  Random random{7};
  int dimension = GetParam().dimension;
  cells::CellModel model = cells::model_named(GetParam().model, "test");
  Box box{.axes = dimension, .high = {2, 1, 3}, .fibres = {{1, 2, -1}, 0.25}};
  Network network{.encoder = {.inputs = std::vector<Affine>(dimension + 1, {-0.5F, 0.7F}),
                              .frequencies = Matrix(dimension + 1, GetParam().waves),
                              .cosines = GetParam().waves % kLine == 0},
                  .outputs = std::vector<Affine>(model.variables.size(), {0.4F, 0.6F})};
  Physics physics{model.equations, model.values, {}, {1, 2, 30, 3}, 2};
};

TEST_P(Kernel, DerivativesMatchFiniteDifferences) {
  const Tile tile = tile_of(equation_channels(dimension));
  on_every_target(tile, [&](const Workspace& work, double /*total*/) {
    for (int p = 0; p < tile.points; ++p) {
      const reference::Derivatives expected = reference::derivatives(
          network, reference::inputs_of(tile, p), reference::tensor_of(box.fibres));
      for (std::size_t v = 0; v < model.variables.size(); ++v) {
        EXPECT_NEAR(work.outputs[p * tile.channels][v], expected.state[v], 5e-6);
        EXPECT_NEAR(work.outputs[p * tile.channels + kTimeChannel][v], expected.rate[v], 1e-5);
      }
      EXPECT_NEAR(work.outputs[(p + 1) * tile.channels - 1][0], expected.laplacian, 5e-5);
    }
  });
}

TEST_P(Kernel, WeightGradientsMatchFiniteDifferences) {
  for (const int channels : {1, 2, equation_channels(dimension)}) {
    const Tile tile = tile_of(channels);
    const double expected_loss = loss(tile, physics);
    std::vector<std::pair<Nudge, double>> slopes;
    for (std::size_t l = 0; l < network.layers.size(); ++l) {
      const Matrix& layer = network.layers[l];
      for (const int row : {0, layer.rows() / 2, layer.rows() - 2, layer.rows() - 1}) {
        const int col = static_cast<int>(random.index(layer.cols()));
        const double rise =
            loss(tile, physics, {l, row, col, 1e-4}) - loss(tile, physics, {l, row, col, -1e-4});
        slopes.emplace_back(Nudge{l, row, col}, rise / 2e-4);
      }
    }
    on_every_target(tile, [&](const Workspace& work, double total) {
      EXPECT_NEAR(total, expected_loss, 1e-4 * expected_loss);
      for (const auto& [at, slope] : slopes) {
        EXPECT_NEAR(work.gradient[at.layer][at.row][at.col], slope, 2e-4 * (1 + std::abs(slope)))
            << channels << " channels, layer " << at.layer << ", row " << at.row;
      }
    });
  }
}

TEST_P(Kernel, ParameterGradientsMatchFiniteDifferences) {
  const Tile tile = tile_of(equation_channels(dimension));
  reference::Vector log_slopes;
  for (std::size_t p = 0; p < physics.parameters.size(); ++p) {
    Physics more = physics;
    more.parameters[p] *= 1 + 1e-7;
    log_slopes.push_back((loss(tile, more) - loss(tile, physics)) / 1e-7);
  }
  on_every_target(tile, [&](const Workspace& work, double /*total*/) {
    for (std::size_t p = 0; p < log_slopes.size(); ++p) {
      EXPECT_NEAR(work.parameter_gradient[p] * physics.parameters[p], log_slopes[p],
                  2e-4 * (0.1 + std::abs(log_slopes[p])))
          << "parameter " << p;
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Shapes, Kernel,
                         testing::Values(KernelCase{"aliev-panfilov", 1, 7, 0, 96},
                                         KernelCase{"fenton-karma", 2, 48, 32, 96},
                                         KernelCase{"mitchell-schaeffer", 2, 60, 15, 5},
                                         KernelCase{"bueno-orovio", 3, 32, 16, 13}));

}  // namespace
}  // namespace auricle::pinn
