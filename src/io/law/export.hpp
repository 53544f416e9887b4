#pragma once

#include <string>
#include <string_view>

#include "mechanics/range.hpp"

// A law as source code for other solvers. None of it holds text of the user's.
namespace auricle::io {

struct ExportedLaw {
  mechanics::Law law;  ///< Its amplitudes are in `unit`, and none is zero.
  std::string_view unit;
  std::optional<mechanics::Range> range;
  bool is_tentative = false;

  /// Says what the law is, its unit and its range, with `mark` before each line.
  [[nodiscard]] std::string comment(std::string_view mark) const;

  /// A line for each invariant that the law uses, from a pattern that takes its name and its value.
  /// `value` is told whether fibres bear tension only.
  [[nodiscard]] std::string define_invariants(std::string_view pattern,
                                              std::string (*value)(const mechanics::Argument&,
                                                                   bool)) const;
};

/// The lines of an Abaqus input file that select a user material with the law's axes.
[[nodiscard]] std::string abaqus_input_block(const mechanics::Law& law);

/// A UANISOHYPER_INV subroutine, with its input block in the opening comment.
[[nodiscard]] std::string to_abaqus_subroutine(const ExportedLaw& exported);

/// The input block and parameter table for the universal material subroutine (Peirlinck et al.
/// 2024). Throws an `InputError` if the table cannot express the law.
[[nodiscard]] std::string to_abaqus_table(const ExportedLaw& exported);

/// A Python module that makes a FElupe material.
[[nodiscard]] std::string to_felupe(const ExportedLaw& exported);

/// A C99 function for energy, stress and tangent.
[[nodiscard]] std::string to_c(const ExportedLaw& exported);

}  // namespace auricle::io
