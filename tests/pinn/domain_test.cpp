#include "pinn/domain/domain.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "geometry/cell_mesh.hpp"
#include "geometry/grid.hpp"
#include "pinn/kernel/jet.hpp"

namespace auricle::pinn {
namespace {

using std::numbers::pi;

/// A strip 30 mm long and 4 mm wide, bent until its ends almost touch, with fibres along it.
geometry::Mesh bent_strip() {
  constexpr int kLong = 120;
  constexpr int kWide = 8;
  constexpr double kAngle = 2 * pi - 0.05;
  geometry::Mesh mesh;
  for (int n = 0; n < (kLong + 1) * (kWide + 1); ++n) {
    const int along = n / (kWide + 1);
    const double angle = kAngle * along / kLong;
    mesh.nodes.emplace_back(30 / kAngle * std::cos(angle), 30 / kAngle * std::sin(angle),
                            4.0 * (n % (kWide + 1)) / kWide);
    if (along == kLong || n % (kWide + 1) == kWide) continue;
    mesh.elements.insert(mesh.elements.end(),
                         {n, n + 1, n + kWide + 1, n + 1, n + kWide + 2, n + kWide + 1});
    mesh.fibres.insert(mesh.fibres.end(), 2, Point(-std::sin(angle), std::cos(angle), 0));
  }
  return mesh;
}

/// A block of 30 x 11 x 7 mm with fibres along it, too fine to be factorised. Its last node is in
/// no element.
geometry::Mesh fine_block() {
  const geometry::Grid corners{.dimension = 3, .cells = {61, 23, 15}, .spacing = {0.5, 0.5, 0.5}};
  geometry::CellMesh cells;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [x, y, z] = corners.cell(i);
    cells.nodes.push_back(corners.centre({x, y, z}));
    if (x == 60 || y == 22 || z == 14) continue;
    cells.kinds.push_back(geometry::CellKind::kHexahedron);
    for (int c = 0; c < 8; ++c) {
      cells.corners.push_back(corners.index({x + (c + 1) / 2 % 2, y + c / 2 % 2, z + c / 4}));
    }
  }
  geometry::Mesh mesh = split_into_simplices(std::move(cells), "block");
  mesh.fibres.assign(mesh.element_count(), Point(1, 0, 0));
  mesh.nodes.emplace_back(1, 1, 1);
  return mesh;
}

/// The mean of `value` over draws from every patch.
double mean_over(const Domain& domain, const std::function<double(const Place&)>& value) {
  constexpr std::size_t kDraws = 16 * kPatches;
  Random random(3);
  double sum = 0;
  for (std::size_t i = 0; i < kDraws; ++i) sum += value(domain.draw(i % kPatches, random));
  return sum / kDraws;
}

Matrix jets_at(const Domain& domain, const Place& place) {
  Matrix jets(equation_channels(domain.dimension()), std::ssize(domain.normalisation()));
  domain.write(place, {jets[0], jets.stride(), jets.rows()});
  return jets;
}

TEST(Domain, DrawsAreUniform) {
  const Domain box{Box{.axes = 2, .low = {1, 0}, .high = {7, 2}}};
  EXPECT_NEAR(mean_over(box, [](auto at) { return at.position[0] * at.position[1]; }), 4, 0.01);
  const Domain shell{Shell{10, 12}};
  const double mean_square = 0.6 * (std::pow(12, 5) - 1e5) / (std::pow(12, 3) - 1e3);
  EXPECT_NEAR(mean_over(shell, [](auto at) { return std::pow(at.position[0], 2); }),
              mean_square / 3, 0.2);
  const Domain strip{Chart(bent_strip(), 1)};
  EXPECT_NEAR(mean_over(strip, [](auto at) { return std::pow(at.position[2], 2); }), 16.0 / 3,
              0.03);
}

TEST(Chart, HasTheSpectrumOfTheUnbentStrip) {
  constexpr double kAcross = 0.2;
  const Domain strip{Chart(bent_strip(), kAcross)};
  // Three modes along the fibres come before the first across them.
  const std::array eigenvalues{std::pow(pi / 30, 2), std::pow(2 * pi / 30, 2),
                               std::pow(3 * pi / 30, 2), kAcross * std::pow(pi / 4, 2)};
  for (int k = 1; k <= 4; ++k) {
    const auto mean = [&](int a, int b) {
      return mean_over(strip, [&](const Place& at) {
        const Matrix jets = jets_at(strip, at);
        return jets[a][k] * jets[b][k];
      });
    };
    const double expected = eigenvalues[k - 1];
    EXPECT_NEAR(-mean(0, 4) / mean(0, 0), expected, 0.02 * expected);
    EXPECT_NEAR((mean(2, 2) + mean(3, 3)) / mean(0, 0), expected, 0.03 * expected);
  }
}

TEST(Chart, HasTheModesOfAFineBlock) {
  constexpr double kAcross = 0.3;
  const Chart block(fine_block(), kAcross);
  const auto& [values, laplacians] = block.harmonics();
  const std::array<Point, 5> waves{
      {{1. / 30, 0, 0}, {0, 1. / 11, 0}, {1. / 30, 1. / 11, 0}, {2. / 30, 0, 0}, {0, 0, 1. / 7}}};
  for (int k = 1; k <= 5; ++k) {
    const Point w = pi * waves[k - 1];
    const double eigenvalue = w[0] * w[0] + kAcross * (w[1] * w[1] + w[2] * w[2]);
    const double height = values[0][k];
    ASSERT_GT(std::abs(height), 1);
    double worst = 0;
    for (int node = 0; node + 1 < values.rows(); ++node) {
      const Point x = block.mesh().nodes[node] - block.mesh().nodes[0];
      const double mode = std::cos(w[0] * x[0]) * std::cos(w[1] * x[1]) * std::cos(w[2] * x[2]);
      worst = std::max({worst, std::abs(values[node][k] / height - mode),
                        std::abs(laplacians[node][k] / (eigenvalue * height) + mode)});
    }
    EXPECT_LT(worst, 0.05) << "mode " << k;
    EXPECT_EQ(values[values.rows() - 1][k], 0);
  }
}

TEST(Chart, KeepsTouchingFoldsApart) {
  const geometry::Mesh mesh = bent_strip();
  const Domain strip{Chart(mesh, 1)};
  const Point one_end = mesh.nodes[8];
  const Point other_end = mesh.nodes.back();
  ASSERT_LT(norm(one_end - other_end), 0.3);
  const float here = jets_at(strip, *strip.locate(one_end))[0][1];
  const float there = jets_at(strip, *strip.locate(other_end))[0][1];
  EXPECT_GT(std::abs(here), 1);
  EXPECT_NEAR(here, -there, 0.02 * std::abs(here));
}

TEST(Domain, LocatesOnlyWhatIsInside) {
  const Domain strip{Chart(bent_strip(), 1)};
  Random random(1);
  for (std::size_t patch = 0; patch < kPatches; patch += 7) {
    const Point inside = strip.draw(patch, random).position;
    EXPECT_LT(norm(strip.locate(inside).value().position - inside), 1e-5);
  }
  EXPECT_FALSE(strip.locate({0, 0, 2}));
  EXPECT_FALSE((Domain{Shell{10, 12}}.locate({5, 0, 0})));
  EXPECT_FALSE((Domain{Box{.axes = 1, .high = {2}}}.locate({2.1})));
}

}  // namespace
}  // namespace auricle::pinn
