#include <fmt/format.h>

#include "io/law/export.hpp"

namespace auricle::io {
namespace {

using mechanics::Invariant;

constexpr std::string_view kFelupeModule = R"py(
import felupe
import numpy as np


class _Jet:
    """Values with their first and second derivatives by the nine components of F."""

    __array_ufunc__ = None

    def __init__(self, v, d, dd):
        self.v, self.d, self.dd = v, d, dd

    def apply(self, f, df, ddf):
        return _Jet(f, df * self.d, df * self.dd + ddf * self.d * self.d[:, None])

    def __add__(self, other):
        if not isinstance(other, _Jet):
            return _Jet(self.v + other, self.d, self.dd)
        return _Jet(self.v + other.v, self.d + other.d, self.dd + other.dd)

    def __mul__(self, other):
        if not isinstance(other, _Jet):
            return _Jet(self.v * other, self.d * other, self.dd * other)
        mixed = self.d * other.d[:, None]
        dd = self.dd * other.v + self.v * other.dd + mixed + mixed.swapaxes(0, 1)
        return _Jet(self.v * other.v, self.d * other.v + self.v * other.d, dd)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other):
        return self + -1 * other

    def __pow__(self, p):
        return self.apply(self.v**p, p * self.v ** (p - 1), p * (p - 1) * self.v ** (p - 2))


def _exponential(b, x):
    """exp(b x) - 1"""
    f = np.expm1(b * x.v)
    return x.apply(f, b * (f + 1), b * b * (f + 1))


def _positive(x):
    return x * (x.v > 0)


def _second(c):
    return sum(c[i][i] * c[i - 1][i - 1] - c[i][i - 1] ** 2 for i in range(3))


def _fifth(c, i, tension_only):
    """I5 - 1 of an axis. In tension only, it fades to zero as I4 falls to 1."""
    t = c[i][i] ** 2 - 1
    s = c[i][i - 1] ** 2 + c[i][i - 2] ** 2
    if not tension_only:
        return t + s
    whole = (t.v > 0) & (t.v >= 2 * s.v)
    fading = (t.v > 0) & ~whole
    return (t + s) * whole + (2 * t - t**2 * (4 * s + 1.0 * ~fading) ** -1) * fading


def _law(c):
{}
    return (
{}
    )


def _energy(F, axes):
    unit = np.eye(9).reshape(3, 3, 9, 1, 1)
    zero = np.zeros((9, 9, 1, 1))
    f = [[_Jet(F[i, j], unit[i, j], zero) for j in range(3)] for i in range(3)]
    volume = sum(f[0][i] * (f[1][i - 2] * f[2][i - 1] - f[1][i - 1] * f[2][i - 2]) for i in range(3))
    shrink = volume ** (-1 / 3)
    g = [[shrink * sum(row[k] * axis[k] for k in range(3)) for row in f] for axis in axes]
    return _law([[sum(x * y for x, y in zip(a, b)) for b in g] for a in g])


def material(axes=None):
    """The law, acting on the part of the deformation that keeps the volume.

    Use it in a felupe.SolidBodyNearlyIncompressible. axes[i] is the unit vector of the material's
    axis i + 1: three numbers, or an array of shape (3, quadrature points, cells). By default the
    axes are x, y and z.
    """
    axes = np.eye(3) if axes is None else np.asarray(axes)

    def stress(x):
        return [_energy(x[0], axes).d.reshape(x[0].shape), x[-1]]

    def elasticity(x):
        return [_energy(x[0], axes).dd.reshape(3, 3, *x[0].shape)]

    return felupe.Material(stress, elasticity)
)py";

std::string python_invariant(const mechanics::Argument& argument, bool tension_only) {
  switch (argument.invariant) {
    case Invariant::kI1:
      return "c[0][0] + c[1][1] + c[2][2] - 3";
    case Invariant::kI2:
      return "_second(c) - 3";
    case Invariant::kK2:
      return "_second(c) ** 1.5 - 3**1.5";
    case Invariant::kI4:
      return fmt::format("{0}(c[{1}][{1}] - 1)", tension_only ? "_positive" : "", argument.axis);
    case Invariant::kI5:
      return fmt::format("_fifth(c, {}, {})", argument.axis, tension_only ? "True" : "False");
    case Invariant::kI8:
      break;
  }
  return fmt::format("c[{}][{}]", argument.axis, argument.other_axis);
}

}  // namespace

std::string to_felupe(const ExportedLaw& exported) {
  std::vector<std::string> parts;
  for (const auto& [id, amplitude, exponent] : exported.law.terms) {
    const mechanics::Argument& argument = mechanics::argument_of(id);
    std::string x = fmt::format(fmt::runtime(argument.squared ? "{}**2" : "{}"), argument.base);
    if (mechanics::is_exponential(id)) x = fmt::format("_exponential({}, {})", exponent, x);
    parts.push_back(fmt::format("        {}{} * {}", parts.empty() ? "" : "+ ", amplitude, x));
  }
  return exported.comment("#") +
         fmt::format(kFelupeModule, exported.define_invariants("    {} = {}", python_invariant),
                     fmt::join(parts, "\n"));
}

}  // namespace auricle::io
