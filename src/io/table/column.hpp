#pragma once

#include "io/table/blocks.hpp"

namespace auricle::io {

/// A column of deformations or loads, with its measure and unit settled.
struct Column {
  std::size_t index = 0;
  std::string name;
  Quantity quantity = Quantity::kStretch;
  StrainMeasure strain = StrainMeasure::kEngineering;
  mechanics::StressMeasure stress = mechanics::StressMeasure::kPiola;
  /// The unit's size, negative if the user turned the sign.
  double scale = 1;
  /// Of the magnitudes in its cells, times the unit's size.
  double largest = 0;
  bool is_stated = false;  ///< The user named it.
  /// What has yet to be stated of it.
  std::vector<std::string> needs;
  std::string warning;

  /// Such as "Cauchy stress".
  [[nodiscard]] std::string_view meaning(int component) const;
};

/// Where several columns give one component, those of the lowest rank are read.
[[nodiscard]] int column_rank(const HeaderCell& cell, const TableSettings& settings);
/// The rank of a stretch, strain or stress that says all of itself.
inline constexpr int kFullyStatedRank = 2;

/// `modes` are those of the block's rows, if they are known.
[[nodiscard]] Column read_column(const Block& block, const TableSettings& settings,
                                 const HeaderCell& cell, int component,
                                 std::span<const mechanics::Mode* const> modes);

}  // namespace auricle::io
