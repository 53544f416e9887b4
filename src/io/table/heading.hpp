#pragma once

#include <string>

#include "io/table/units.hpp"
#include "mechanics/loading.hpp"

namespace auricle::io {

enum class Quantity {
  kSample,
  kTest,
  kMode,
  kStretch,
  kStrain,
  kDisplacement,
  kLength,
  kStress,
  kForce
};
enum class StrainMeasure { kEngineering, kGreen, kLogarithmic };

/// What a column's name says of it, and no more.
struct Heading {
  /// The amount of shear, gamma, is the stretch of component `mechanics::kShear`.
  Quantity quantity = Quantity::kStretch;
  std::optional<int> component;
  std::optional<StrainMeasure> strain;
  std::optional<mechanics::StressMeasure> stress;
  /// The size of its unit, if it names one that suits the quantity.
  std::optional<double> scale;
  /// What it names in place of such a unit.
  std::string odd_unit;

  [[nodiscard]] bool is_label() const { return quantity <= Quantity::kMode; }
  [[nodiscard]] bool is_load() const { return quantity >= Quantity::kStress; }
  [[nodiscard]] bool is_deformation() const { return !is_label() && !is_load(); }
  [[nodiscard]] Dimension dimension() const;
  bool operator==(const Heading&) const = default;
};

/// Nothing unless every part of the text is understood, so "Stress SD" is not a stress.
[[nodiscard]] std::optional<Heading> read_heading(std::string_view text);

/// The known unit that ends any column name, such as "kPa" in "y [kPa]" or "y_kPa". Else empty.
[[nodiscard]] std::string_view unit_ending(std::string_view name);

/// The component of an axis such as "y" or "22".
[[nodiscard]] std::optional<int> axis_component(std::string_view plain);

}  // namespace auricle::io
