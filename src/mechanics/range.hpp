#pragma once

#include "mechanics/specimen.hpp"

namespace auricle::mechanics {

struct Interval {
  double low = 0;
  double high = 0;
};

/// The stretch of each axis, the size of C_ij between them, and the two isotropic invariants, which
/// tell stretches applied together from the same ones applied in turn.
inline constexpr std::array<std::string_view, 8> kRangeNames{
    "stretch_1", "stretch_2", "stretch_3", "shear_12", "shear_13", "shear_23", "I1", "I2"};

/// The deformations that a law was fitted on.
using Range = std::array<Interval, kRangeNames.size()>;

[[nodiscard]] Range range_of(const Law& law, Specimens specimens);

/// A measure of a deformation that lies outside a range.
struct Excess {
  std::string_view name;
  double value;
  Interval fitted;
};

/// The first such measure of the loading, if it has one.
[[nodiscard]] std::optional<Excess> outside(const Range& range, const Law& law,
                                            const Loading& loading);

/// What law.json holds.
struct Material {
  /// For several specimens, fitted to all at once.
  Law law;
  /// Absent where a law was written by hand.
  std::optional<Range> range;

  struct Sample {
    std::string name;
    Law law;
    std::optional<Range> range;
  };
  /// Empty for a single specimen.
  std::vector<Sample> samples;
  /// Whether its discovery found it unstable, or not determined by the data.
  bool is_tentative = false;
};

}  // namespace auricle::mechanics
