#include "io/table/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/error.hpp"
#include "io/table/number.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

template <class Choice>
Choice setting_choice(const TableSetting& setting, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, plain_name(setting.value), plain_name);
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw InputError(setting.where, fmt::format("'{}' is unknown", excerpt(setting.value)),
                   fmt::format("choose from {}", fmt::join(names, ", ")));
}

/// Such as "0.5 mm", in mm or mm^2.
double setting_size(const TableSetting& setting, Dimension dimension) {
  const std::string_view text = trimmed(setting.value);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,eE+-"));
  MarkTally marks;
  marks.add(digits);
  const double value = parse_decimal(digits, marks.mark()).value_or(0);
  if (value < 1e-12 || value > 1e12 || (marks.mark() == ',' && marks.may_group_thousands())) {
    throw InputError(setting.where, fmt::format("'{}' is not a size", excerpt(text)),
                     fmt::format("write a positive number and its unit, as in 2.5mm{}",
                                 dimension == Dimension::kArea ? "2" : ""));
  }
  return value * unit_size(trimmed(text.substr(digits.size())), dimension, setting.where);
}

std::vector<StatedColumn> setting_columns(const TableSetting& setting) {
  std::vector<StatedColumn> columns;
  for (std::size_t start = 0, end = 0; end < setting.value.size(); start = end + 1) {
    end = std::min(setting.value.find(',', start), setting.value.size());
    const std::string_view item = std::string_view(setting.value).substr(start, end - start);
    const std::size_t equals = item.rfind('=');
    const bool has_source = equals != std::string_view::npos;
    std::string_view heading = trimmed(has_source ? item.substr(equals + 1) : item);
    const bool is_negated = heading.starts_with('-');
    heading = trimmed(heading.substr(is_negated ? 1 : 0));
    if (!heading.empty() && !read_heading(heading)) {
      throw InputError(setting.where,
                       fmt::format("'{}' is not a known kind of column", excerpt(heading)),
                       "use names such as stretch_1, gamma, P1_kPa, 'force (N)' or 'displacement "
                       "(mm)', or - for none");
    }
    columns.push_back({std::string(has_source ? trimmed(item.substr(0, equals)) : ""),
                       columns.size(), std::string(heading), is_negated});
  }
  return columns;
}

/// Which cells are read, and what they are called.
void apply_selection(const TableSetting& setting, TableSettings& settings) {
  const auto& [key, value, where] = setting;
  if (key == "sheet") settings.sheet = value;
  if (key == "range") settings.range = parse_range(value);
  if (key == "range" && !settings.range) {
    throw InputError(where, fmt::format("'{}' is not a range of cells", excerpt(value)),
                     "write it like A6:C30, A:C or 6:30");
  }
  if (key == "columns") settings.columns = setting_columns(setting);
  if (key == "mode") settings.mode = &mode_named(value, where);
  if (key == "test") settings.test = trimmed(value);
  if (key == "sample") settings.sample = trimmed(value);
  if (key == "keep") {
    settings.keep = setting_choice<KeptRows>(
        setting, std::to_array<std::string_view>({"loading", "first", "last", "all"}));
  }
}

/// What the numbers mean.
void apply_meaning(const TableSetting& setting, TableSettings& settings) {
  const auto& [key, value, where] = setting;
  if (key == "stress")
    settings.stress = setting_choice<mechanics::StressMeasure>(setting, kStressMeasureNames);
  if (key == "stress_unit") settings.stress_unit = kilopascals_in(value, where);
  if (key == "strain")
    settings.strain = setting_choice<StrainMeasure>(setting, kStrainMeasureNames);
  if (key == "strain_unit") settings.strain_unit = unit_size(value, Dimension::kRatio, where);
  if (key == "decimal") {
    settings.decimal =
        ",."[setting_choice<int>(setting, std::to_array<std::string_view>({"comma", "point"}))];
  }
  SpecimenSize& size = settings.size;
  if (key == "length") size.length = setting_size(setting, Dimension::kLength);
  if (key == "width") size.width = setting_size(setting, Dimension::kLength);
  if (key == "thickness") size.thickness = setting_size(setting, Dimension::kLength);
  if (key == "area") size.area = setting_size(setting, Dimension::kArea);
  if (key == "diameter")
    size.area = std::numbers::pi / 4 * std::pow(setting_size(setting, Dimension::kLength), 2);
}

}  // namespace

std::optional<double> SpecimenSize::gauge(const mechanics::Mode& mode, int component) const {
  if (component == mechanics::kShear) return thickness;
  return component == first_driven(mode) ? length : width;
}

std::optional<double> SpecimenSize::section(const mechanics::Mode& mode, int component) const {
  const bool is_shear = component == mechanics::kShear;
  const bool is_first = component == first_driven(mode);
  if (area && (is_shear || mode.is_uniaxial())) return area;
  const std::optional<double> one = is_first ? width : length;
  const std::optional<double> other = is_shear ? length : thickness;
  return one && other ? std::optional(*one * *other) : std::nullopt;
}

TableSettings::TableSettings(const TableLayout& layout, bool from_manifest)
    : is_in_manifest(from_manifest) {
  for (const TableSetting& setting : layout) {
    if (trimmed(setting.value).empty()) throw InputError(setting.where, "this is empty");
    apply_selection(setting, *this);
    apply_meaning(setting, *this);
  }
}

std::string TableSettings::spell(std::string_view key, std::string_view value) const {
  if (is_in_manifest) return fmt::format("{} = \"{}\"", key, value);
  const char* const quote = value.find_first_of(" *(") == std::string_view::npos ? "" : "'";
  return fmt::format("{} {}{}{}", table_option_name(key), quote, value, quote);
}

std::string table_option_name(std::string_view key) {
  std::string name = fmt::format("--{}", key);
  std::ranges::replace(name, '_', '-');
  return name;
}

const mechanics::Mode* spelled_mode(std::string_view name) {
  if (const mechanics::Mode* const exact = mechanics::find_mode(name)) return exact;
  static const auto kPlainModes = [] {
    std::map<std::string, const mechanics::Mode*> modes;
    for (const mechanics::Mode& mode : mechanics::kModes) modes[plain_name(mode.name)] = &mode;
    for (const char* alias : {"uniaxial1", "uniaxialtension", "uniaxialcompression"})
      modes[alias] = modes["uniaxial"];
    modes["biaxial12"] = modes["biaxial"];
    return modes;
  }();
  const auto found = kPlainModes.find(plain_name(name));
  return found == kPlainModes.end() ? nullptr : found->second;
}

const mechanics::Mode& mode_named(std::string_view name, std::string_view where) {
  if (const mechanics::Mode* const mode = spelled_mode(name)) return *mode;
  std::array<std::string_view, mechanics::kModes.size()> names;
  std::ranges::transform(mechanics::kModes, names.begin(), &mechanics::Mode::name);
  throw InputError(where, fmt::format("'{}' is not a mode", excerpt(name)),
                   fmt::format("use one of {}", fmt::join(names, ", ")));
}

int first_driven(const mechanics::Mode& mode) { return static_cast<int>(mode.roles.find('d')); }

}  // namespace auricle::io
