#include <algorithm>

#include "core/error.hpp"
#include "io/law/export.hpp"
#include "mechanics/options.hpp"

namespace auricle::io {
namespace {

using mechanics::Invariant;

/// The invariant's place in Abaqus's list. Our I8 is its I4 of two directions.
int abaqus_index(const mechanics::Argument& argument) {
  if (argument.axis < 0) return argument.invariant == Invariant::kI1 ? 1 : 2;
  const int beta = std::max(argument.axis, argument.other_axis) + 1;
  return (argument.invariant == Invariant::kI5 ? 5 : 4) + 2 * argument.axis + beta * (beta - 1);
}

bool bears_tension_only(const mechanics::Law& law, const mechanics::Argument& argument) {
  return law.fibres == mechanics::Fibres::kTension && argument.axis >= 0 && argument.other_axis < 0;
}

std::string fortran_real(double value) {
  std::string text = fmt::format("{:.16e}", value);
  std::ranges::replace(text, 'e', 'd');
  return text;
}

/// Fixed form. The one field takes the terms' calls.
constexpr std::string_view kAbaqusSubroutine = R"f(c
      subroutine uanisohyper_inv(ainv, ua, zeta, nfibers, ninv,
     &  ui1, ui2, ui3, temp, noel, cmname, incmpflag, ihybflag,
     &  numstatev, statev, numfieldv, fieldv, fieldvinc,
     &  numprops, props)
      include 'aba_param.inc'
      character*80 cmname
      dimension ainv(ninv), ua(2), zeta(*), ui1(ninv),
     &  ui2(ninv*(ninv+1)/2), ui3(ninv*(ninv+1)/2), statev(*),
     &  fieldv(*), fieldvinc(*), props(*), y(6)
c
      ua = 0.d0
      ui1 = 0.d0
      ui2 = 0.d0
      ui3 = 0.d0
{}      ua(2) = ua(1)
      end
c
c     y is invariant n less its value at rest, then its derivatives
c     by invariants n and m = n - 1, in the order n, m, nn, nm, mm.
c     kind: 1 plain, 2 to the power 1.5, 3 I4 in tension only,
c     4 I5 in tension only, which fades to zero as I4 falls to 1.
      subroutine auricle_shift(ainv, n, rest, kind, y)
      include 'aba_param.inc'
      dimension ainv(*), y(6)
      y = 0.d0
      if (kind .eq. 2) then
        y(1) = ainv(n)**1.5d0 - rest**1.5d0
        y(2) = 1.5d0*sqrt(ainv(n))
        y(4) = 0.75d0/sqrt(ainv(n))
        return
      end if
      if (kind .eq. 3 .and. ainv(n) .le. 1.d0) return
      if (kind .eq. 4) then
        p = ainv(n-1)
        t = p*p - 1.d0
        s = ainv(n) - p*p
        if (t .le. 0.d0) return
        if (t .lt. 2.d0*s) then
          r = t/(2.d0*s)
          y(1) = t*(2.d0 - r/2.d0)
          y(2) = r*r
          y(3) = 2.d0*p*(2.d0 - r - r*r)
          y(4) = -2.d0*r*r/s
          y(5) = 2.d0*p*r*(1.d0 + 2.d0*r)/s
          y(6) = y(3)/p - 2.d0*(p*(1.d0 + 2.d0*r))**2/s
          return
        end if
      end if
      y(1) = ainv(n) - rest
      y(2) = 1.d0
      end
c
c     Adds a x, or a (exp(b x) - 1) if iexp is 1, with x = y**ipow.
      subroutine auricle_add(ua, ui1, ui2, y, n, ipow, iexp, a, b)
      include 'aba_param.inc'
      dimension ua(2), ui1(*), ui2(*), y(6)
      x = y(1)**ipow
      dx = 1.d0
      if (ipow .eq. 2) dx = 2.d0*y(1)
      w = a*x
      d1 = a
      d2 = 0.d0
      if (iexp .eq. 1) then
        w = a*(exp(b*x) - 1.d0)
        d1 = a*b*exp(b*x)
        d2 = b*d1
      end if
      d2 = d2*dx*dx + d1*2.d0*(ipow - 1)
      d1 = d1*dx
      nn = n*(n + 1)/2
      ua(1) = ua(1) + w
      ui1(n) = ui1(n) + d1*y(2)
      ui2(nn) = ui2(nn) + d2*y(2)*y(2) + d1*y(4)
      if (n .eq. 1) return
      ui1(n-1) = ui1(n-1) + d1*y(3)
      ui2(nn-1) = ui2(nn-1) + d2*y(2)*y(3) + d1*y(5)
      ui2(nn-n) = ui2(nn-n) + d2*y(3)*y(3) + d1*y(6)
      end
)f";

std::string fortran_calls(const mechanics::Law& law, const mechanics::Term& term) {
  const mechanics::Argument& argument = mechanics::argument_of(term.id);
  int kind = argument.invariant == Invariant::kK2 ? 2 : 1;
  if (bears_tension_only(law, argument)) kind = argument.invariant == Invariant::kI4 ? 3 : 4;
  const int fibre_at_rest = argument.invariant == Invariant::kI8 ? 0 : 1;
  return fmt::format(
      "c     {0}\n"
      "      call auricle_shift(ainv, {1}, {2}.d0, {3}, y)\n"
      "      call auricle_add(ua, ui1, ui2, y, {1}, {4}, {5:d},\n"
      "     &  {6}, {7})\n",
      mechanics::term_name(term.id), abaqus_index(argument), argument.axis < 0 ? 3 : fibre_at_rest,
      kind, argument.squared ? 2 : 1, mechanics::is_exponential(term.id),
      fortran_real(term.amplitude), fortran_real(term.exponent));
}

}  // namespace

std::string abaqus_input_block(const mechanics::Law& law) {
  constexpr std::array kDirections{"1., 0., 0.\n", "0., 1., 0.\n", "0., 0., 1.\n"};
  const int axes = mechanics::axes_used(active_terms(law));
  const std::string directions = axes == 0 ? "" : fmt::format(", local directions={}", axes);
  std::string block;
  if (axes > 0) {
    block = fmt::format("*ORIENTATION, name=AURICLE_AXES{}\n1., 0., 0., 0., 1., 0.\n3, 0.\n{}",
                        directions, fmt::join(kDirections.begin(), kDirections.begin() + axes, ""));
  }
  return fmt::format(
      "{}*MATERIAL, name=AURICLE\n"
      "*ANISOTROPIC HYPERELASTIC, USER, formulation=invariant, type=incompressible{}\n",
      block, directions);
}

std::string to_abaqus_subroutine(const ExportedLaw& exported) {
  std::string text =
      exported.comment("c") + "c\nc Use hybrid elements, and this in the input file:\n";
  const std::string block = abaqus_input_block(exported.law);
  for (std::size_t at = 0; at < block.size(); at = block.find('\n', at) + 1) {
    text += "c   " + block.substr(at, block.find('\n', at) + 1 - at);
  }
  std::string calls;
  for (const mechanics::Term& term : exported.law.terms) calls += fortran_calls(exported.law, term);
  return text + fmt::format(kAbaqusSubroutine, calls);
}

std::string to_abaqus_table(const ExportedLaw& exported) {
  std::string text = exported.comment("**") +
                     "** For the universal material subroutine, which declares UNIVERSAL_TAB.\n" +
                     abaqus_input_block(exported.law) +
                     "*PARAMETER TABLE, type=\"UNIVERSAL_TAB\"\n";
  for (const auto& [id, amplitude, exponent] : exported.law.terms) {
    if (!fits_abaqus_table(id, exported.law.fibres)) {
      throw InputError(
          "--to abaqus-table",
          fmt::format("the table cannot express the term {}", mechanics::term_name(id)),
          "use --to abaqus, or discover a law with --for-abaqus-table");
    }
    const mechanics::Argument& argument = mechanics::argument_of(id);
    const bool is_exponential = mechanics::is_exponential(id);
    // Short enough for the 20 characters that Abaqus allows a number.
    text +=
        fmt::format("{}, {}, {}, {}, 1.0, {:.13e}, {:.13e}\n", abaqus_index(argument),
                    bears_tension_only(exported.law, argument) ? 2 : 1, argument.squared ? 2 : 1,
                    is_exponential ? 2 : 1, is_exponential ? exponent : 1.0, amplitude);
  }
  return text;
}

}  // namespace auricle::io
