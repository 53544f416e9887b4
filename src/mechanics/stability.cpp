#include "mechanics/stability.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace auricle::mechanics {
namespace {

using Vector3 = std::array<double, 3>;

/// A wave's normal and two directions of motion, which incompressibility keeps across it.
struct Wave {
  Vector3 normal;
  std::array<Vector3, 2> motions;
};

Wave wave_towards(double height, double turn) {
  const double radius = std::sqrt(1 - height * height);
  const double x = std::cos(turn);
  const double y = std::sin(turn);
  return {{radius * x, radius * y, height}, {{{-y, x, 0}, {height * x, height * y, -radius}}}};
}

/// Rings of normals on half a sphere, 15 degrees apart. They include the axes and the diagonals of
/// the three planes, where waves first fail.
const std::vector<Wave>& waves() {
  static const std::vector<Wave> kWaves = [] {
    constexpr double kPi = std::numbers::pi;
    std::vector<Wave> all;
    for (int ring = 0; const int count : {24, 24, 20, 16, 12, 8, 1}) {
      for (int i = 0; i < (ring == 0 ? count / 2 : count); ++i) {
        all.push_back(wave_towards(std::sin(ring * kPi / 12), 2 * kPi * i / count));
      }
      ++ring;
    }
    return all;
  }();
  return kWaves;
}

/// The energy's first and second derivatives by the components of C.
struct Curvature {
  Strain<double> first{};
  std::array<Strain<double>, 6> second{};
};

Curvature curvature_at(const Law& law, const Strain<double>& at) {
  Curvature curvature;
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j <= i; ++j) {
      Strain<Dual<Dual<double>>> c{};
      for (int k = 0; k < 6; ++k) c[k].value.value = at[k];
      c[i].slope.value = c[j].value.slope = 1;
      const auto [first, second] = energy(law, c).slope;
      curvature.first[i] = first;
      curvature.second[i][j] = curvature.second[j][i] = second;
    }
  }
  return curvature;
}

Vector3 pulled_back(const Matrix3& f, const Vector3& v) {
  Vector3 back{};
  for (int i = 0; i < 3; ++i) back[i] = f[0][i] * v[0] + f[1][i] * v[1] + f[2][i] * v[2];
  return back;
}

/// a b' + b a'
inline Strain<double> symmetric_product(const Vector3& a, const Vector3& b) {
  return {2 * a[0] * b[0],           2 * a[1] * b[1],           2 * a[2] * b[2],
          a[0] * b[1] + a[1] * b[0], a[0] * b[2] + a[2] * b[0], a[1] * b[2] + a[2] * b[1]};
}

double contract(const Strain<double>& a, const Strain<double>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
}

/// `f` followed by a stretch along axis i if i = j, and otherwise by a shear.
Matrix3 disturbed(Matrix3 f, int i, int j, double amount) {
  for (int column = 0; column < 3; ++column) {
    if (i != j) f[i][column] += amount * f[j][column];
    for (int row = 0; i == j && row < 3; ++row) {
      f[row][column] *= row == i ? 1 + amount : 1 / std::sqrt(1 + amount);
    }
  }
  return f;
}

}  // namespace

double least_wave_stiffness(const Law& law, const Matrix3& f) {
  // Along (I + e m n') F, with a = F'm and b = F'n, C changes by e (a b' + b a') + e^2 b b'.
  const Curvature curvature = curvature_at(law, strain_of(f));
  double least = INFINITY;
  for (const Wave& wave : waves()) {
    const Vector3 b = pulled_back(f, wave.normal);
    const Strain<double> p = symmetric_product(pulled_back(f, wave.motions[0]), b);
    const Strain<double> q = symmetric_product(pulled_back(f, wave.motions[1]), b);
    double pp = contract(curvature.first, symmetric_product(b, b));
    double qq = pp;
    double pq = 0;
    for (int i = 0; i < 6; ++i) {
      const double with_q = contract(curvature.second[i], q);
      pp += p[i] * contract(curvature.second[i], p);
      pq += p[i] * with_q;
      qq += q[i] * with_q;
    }
    const double mean = (pp + qq) / 2;
    const double radius = std::sqrt((pp - mean) * (pp - mean) + pq * pq);
    least = std::min(least, mean - radius);
  }
  return least;
}

std::optional<std::string> find_instability(const Law& law, std::span<const Step> steps) {
  const auto fails = [&](const Matrix3& f) { return !(least_wave_stiffness(law, f) > 0); };
  // At rest, rounding alone can leave a trace of stiffness.
  constexpr Matrix3 kRest{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const double nearby = least_wave_stiffness(law, disturbed(kRest, 0, 1, kStabilityMargin));
  if (!(least_wave_stiffness(law, kRest) > 1e-6 * std::abs(nearby)))
    return "at rest, where it has no shear stiffness";
  for (const Step& step : steps) {
    const Matrix3 f = deformation_gradient(law, step.loading);
    if (fails(f)) return "in " + describe(step.loading);
    for (const auto& [i, j] : {std::pair(0, 0), {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}) {
      for (const double amount : {-kStabilityMargin, kStabilityMargin}) {
        if (!fails(disturbed(f, i, j, amount))) continue;
        return fmt::format("{:+g}% {} from {}", 100 * amount,
                           i == j ? fmt::format("stretch along axis {}", i + 1)
                                  : fmt::format("shear in plane {}{}", i + 1, j + 1),
                           describe(step.loading));
      }
    }
  }
  return std::nullopt;
}

}  // namespace auricle::mechanics
