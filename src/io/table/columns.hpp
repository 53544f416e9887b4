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
  /// Whether nothing has yet to be stated of it.
  bool is_settled = true;
  bool is_stated = false;  ///< The user named it.

  /// Such as "Cauchy stress".
  [[nodiscard]] std::string_view meaning(int component) const;
};

/// What a block's columns hold.
struct Columns {
  std::optional<std::size_t> sample;
  std::optional<std::size_t> test;
  std::optional<std::size_t> mode;
  /// A component may have several columns, since tests may be given in different measures.
  std::array<std::vector<Column>, mechanics::kComponentCount> amounts;
  std::array<std::vector<Column>, mechanics::kComponentCount> loads;
  std::vector<std::string> unread;
  /// What the user has yet to state, each as "what is missing: what to add".
  std::vector<std::string> needs;
  std::vector<std::string> warnings;
};

/// The columns that name the sample, the test and the mode.
[[nodiscard]] Columns read_label_columns(const Block& block, const TableSettings& settings);

/// Adds the columns that serve `modes`, which is empty if the mode is not known.
void read_quantity_columns(const Block& block, const TableSettings& settings,
                           std::span<const mechanics::Mode* const> modes, Columns& columns);

}  // namespace auricle::io
