#pragma once

#include <array>

#include "io/table/heading.hpp"
#include "io/table/sheet.hpp"

namespace auricle::io {

/// What the user says of a table that the table does not: an option, or a line of a manifest.
struct TableSetting {
  std::string key;  ///< One of `kTableKeys`.
  std::string value;
  std::string where;
};
using TableLayout = std::vector<TableSetting>;

struct TableKey {
  std::string_view name;  ///< In a manifest. The option has - for _.
  std::string_view help;
};
inline constexpr auto kTableKeys = std::to_array<TableKey>({
    {"sheet", "The workbook's sheet to read, or '*' for all"},
    {"range", "The cells to read, such as A6:C30, A:C or 6:30"},
    {"columns", "What columns hold: 'stretch,-,P_kPa' in order, or 'D=stretch,Fz=force (N)'"},
    {"mode", "The kind of test, such as uniaxial, equibiaxial, pure_shear or shear_12"},
    {"test", "The test's name"},
    {"sample", "The specimen's name"},
    {"stress", "The measure of stress: piola, cauchy or second-piola"},
    {"stress_unit", "The unit of stress, such as kPa"},
    {"strain", "The measure of strain: engineering, green or logarithmic"},
    {"strain_unit", "The unit of strain: fraction or percent"},
    {"length", "The specimen's length at rest, such as 10mm"},
    {"width", "Its width"},
    {"thickness", "Its thickness"},
    {"diameter", "Its diameter, if it is round"},
    {"area", "The area that bears the force, such as 12mm2"},
    {"decimal", "Confirms that the mark in numbers like 1,234 is decimal: comma or point"},
    {"keep", "Rows to fit: loading (default), its first or last cycle, or all"},
});

inline constexpr std::array<std::string_view, 3> kStressMeasureNames{"piola", "cauchy",
                                                                     "second-piola"};
inline constexpr std::array<std::string_view, 3> kStrainMeasureNames{"engineering", "green",
                                                                     "logarithmic"};

enum class KeptRows { kLoading, kFirst, kLast, kAll };

/// A column that the user names.
struct StatedColumn {
  std::string source;  ///< Its letter or its name in the file. Empty if it goes by `position`.
  std::size_t position = 0;
  std::string heading;
  bool is_negated = false;
};

/// A specimen at rest, in mm. Length lies along the first axis that the rig drives, and width along
/// the second. In shear, the thickness lies between the plates.
struct SpecimenSize {
  std::optional<double> length;
  std::optional<double> width;
  std::optional<double> thickness;
  std::optional<double> area;

  /// The length over which a displacement acts, and the area that bears a force.
  [[nodiscard]] std::optional<double> gauge(const mechanics::Mode& mode, int component) const;
  [[nodiscard]] std::optional<double> section(const mechanics::Mode& mode, int component) const;
};

/// Settings, checked. A later one replaces an earlier one.
struct TableSettings {
  TableSettings(const TableLayout& layout, bool from_manifest);

  /// "--stress piola", or in a manifest `stress = "piola"`.
  [[nodiscard]] std::string spell(std::string_view key, std::string_view value) const;

  bool is_in_manifest;
  std::optional<std::string> sheet;
  std::optional<CellRange> range;
  std::vector<StatedColumn> columns;
  const mechanics::Mode* mode = nullptr;
  std::string test;
  std::string sample;
  std::optional<mechanics::StressMeasure> stress;
  std::optional<double> stress_unit;
  std::optional<StrainMeasure> strain;
  std::optional<double> strain_unit;
  SpecimenSize size;
  std::optional<char> decimal;
  KeptRows keep = KeptRows::kLoading;
};

/// "--stress-unit" for "stress_unit".
[[nodiscard]] std::string table_option_name(std::string_view key);

/// In any spelling. Null if there is none.
[[nodiscard]] const mechanics::Mode* spelled_mode(std::string_view name);
/// Throws an `InputError` at `where` that lists the modes if there is none of this name.
[[nodiscard]] const mechanics::Mode& mode_named(std::string_view name, std::string_view where);

/// Of the components that the mode drives.
[[nodiscard]] int first_driven(const mechanics::Mode& mode);

}  // namespace auricle::io
