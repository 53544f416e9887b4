#include <fmt/format.h>

#include "io/law/export.hpp"

namespace auricle::io {
namespace {

using mechanics::Invariant;

constexpr std::string_view kCPrelude = R"c(
#include <math.h>

/* A number with its first and second derivatives by C11, C22, C33, C12, C13 and C23. */
typedef struct {
  double v, d[6], dd[6][6];
} jet;

/* f(x), given f and its two derivatives at x.v. */
static inline jet apply(jet x, double f, double df, double ddf) {
  jet r;
  r.v = f;
  for (int i = 0; i < 6; ++i) {
    r.d[i] = df * x.d[i];
    for (int j = 0; j < 6; ++j) r.dd[i][j] = df * x.dd[i][j] + ddf * x.d[i] * x.d[j];
  }
  return r;
}

/* x + k y */
static inline jet add(jet x, double k, jet y) {
  x.v += k * y.v;
  for (int i = 0; i < 6; ++i) {
    x.d[i] += k * y.d[i];
    for (int j = 0; j < 6; ++j) x.dd[i][j] += k * y.dd[i][j];
  }
  return x;
}

static inline jet times(jet x, jet y) {
  jet r;
  r.v = x.v * y.v;
  for (int i = 0; i < 6; ++i) {
    r.d[i] = x.d[i] * y.v + x.v * y.d[i];
    for (int j = 0; j < 6; ++j)
      r.dd[i][j] = x.dd[i][j] * y.v + x.d[i] * y.d[j] + x.d[j] * y.d[i] + x.v * y.dd[i][j];
  }
  return r;
}

static inline jet minus(jet x, double k) {
  x.v -= k;
  return x;
}

static inline jet square(jet x) { return apply(x, x.v * x.v, 2 * x.v, 2); }

static inline jet power(jet x, double p) {
  const double f = pow(x.v, p);
  return apply(x, f, p * f / x.v, p * (p - 1) * f / (x.v * x.v));
}

/* exp(b x) - 1 */
static inline jet exponential(double b, jet x) {
  const double f = expm1(b * x.v);
  return apply(x, f, b * (f + 1), b * b * (f + 1));
}

static inline jet positive(jet x) { return x.v > 0 ? x : apply(x, 0, 0, 0); }

static const int at[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};

static inline jet second_invariant(const jet c[6]) {
  jet sum = add(times(c[0], add(c[1], 1, c[2])), 1, times(c[1], c[2]));
  for (int i = 3; i < 6; ++i) sum = add(sum, -1, square(c[i]));
  return sum;
}

/* I5 - 1 of an axis. In tension only, it fades to zero as I4 falls to 1. */
static inline jet fifth_invariant(const jet c[6], int axis, int tension_only) {
  const jet t = minus(square(c[axis]), 1);
  const jet s = add(square(c[at[axis][(axis + 1) % 3]]), 1, square(c[at[axis][(axis + 2) % 3]]));
  if (tension_only && t.v <= 0) return positive(t);
  if (tension_only && t.v < 2 * s.v) return add(add(t, 1, t), -0.25, times(square(t), power(s, -1)));
  return add(t, 1, s);
}
)c";

constexpr std::string_view kCFunction = R"c(
/* Takes the deformation gradient F[3 i + j] in the material's axes. Gives the energy, the first
 * Piola stress P[3 i + j] and the tangent dP_ij/dF_kl in A[27 i + 9 j + 3 k + l].
 *
 * The law acts on the part of F that keeps the volume, and bulk_modulus (J - 1)^2 / 2 is added.
 * Pass 0 if the solver supplies the pressure. */
void auricle_material(const double F[9], double bulk_modulus, double *energy, double P[9],
                      double A[81]) {
  jet c[6] = {{0, {0}, {{0}}}};
  for (int i = 0; i < 3; ++i)
    for (int j = i; j < 3; ++j) {
      c[at[i][j]].v = F[i] * F[j] + F[3 + i] * F[3 + j] + F[6 + i] * F[6 + j];
      c[at[i][j]].d[at[i][j]] = 1;
    }
  jet det = add(times(c[0], times(c[1], c[2])), 2, times(c[3], times(c[4], c[5])));
  for (int i = 0; i < 3; ++i) det = add(det, -1, times(c[i], square(c[5 - i])));
  const jet shrink = power(det, -1.0 / 3);
  for (int i = 0; i < 6; ++i) c[i] = times(c[i], shrink);
  const jet w = add(law(c), bulk_modulus / 2, square(minus(power(det, 0.5), 1)));

  /* dc[a][m] is the derivative of component a of C by F[m]. */
  double dc[6][9] = {{0}}, ddw_dc[6][9] = {{0}};
  for (int m = 0; m < 9; ++m)
    for (int k = 0; k < 3; ++k) dc[at[m % 3][k]][m] = (k == m % 3 ? 2 : 1) * F[m - m % 3 + k];
  *energy = w.v;
  for (int m = 0; m < 9; ++m) {
    P[m] = 0;
    for (int a = 0; a < 6; ++a) {
      P[m] += w.d[a] * dc[a][m];
      for (int b = 0; b < 6; ++b) ddw_dc[a][m] += w.dd[a][b] * dc[b][m];
    }
  }
  for (int m = 0; m < 9; ++m)
    for (int n = 0; n < 9; ++n) {
      double sum = m / 3 != n / 3 ? 0 : (m == n ? 2 : 1) * w.d[at[m % 3][n % 3]];
      for (int a = 0; a < 6; ++a) sum += dc[a][m] * ddw_dc[a][n];
      A[9 * m + n] = sum;
    }
}
)c";

std::string c_invariant(const mechanics::Argument& argument, bool tension_only) {
  switch (argument.invariant) {
    case Invariant::kI1:
      return "minus(add(add(c[0], 1, c[1]), 1, c[2]), 3)";
    case Invariant::kI2:
      return "minus(second_invariant(c), 3)";
    case Invariant::kK2:
      return "minus(power(second_invariant(c), 1.5), pow(3, 1.5))";
    case Invariant::kI4:
      return fmt::format("{}(minus(c[{}], 1))", tension_only ? "positive" : "", argument.axis);
    case Invariant::kI5:
      return fmt::format("fifth_invariant(c, {}, {:d})", argument.axis, tension_only);
    case Invariant::kI8:
      break;
  }
  return fmt::format("c[at[{}][{}]]", argument.axis, argument.other_axis);
}

}  // namespace

std::string to_c(const ExportedLaw& exported) {
  std::string sum;
  for (const auto& [id, amplitude, exponent] : exported.law.terms) {
    const mechanics::Argument& argument = mechanics::argument_of(id);
    std::string x =
        fmt::format(fmt::runtime(argument.squared ? "square({})" : "{}"), argument.base);
    if (mechanics::is_exponential(id)) x = fmt::format("exponential({}, {})", exponent, x);
    sum += fmt::format("  w = add(w, {}, {});\n", amplitude, x);
  }
  return fmt::format(
      "/*\n{} */\n{}\nstatic jet law(const jet c[6]) {{\n{}\n  jet w = apply(c[0], 0, 0, 0);\n{}  "
      "return w;\n}}\n{}",
      exported.comment(" *"), kCPrelude,
      exported.define_invariants("  const jet {} = {};", c_invariant), sum, kCFunction);
}

}  // namespace auricle::io
