#include <algorithm>

#include "io/case/tables.hpp"
#include "io/field/formats.hpp"

namespace auricle::io {
namespace {

constexpr std::array kStateAxes{"x", "y", "z"};
constexpr double kStateFormatVersion = 1;

/// The points of a file that has x, y and z for each value; otherwise none.
std::vector<geometry::Point> scattered_points(const ArrayFile& file, const std::string& values) {
  const auto length = [&](const std::string& name) -> std::size_t {
    Shape shape = file.has(name) ? file.shape(name) : Shape{};
    std::erase(shape, 1);
    return shape.size() == 1 ? shape.front() : 0;
  };
  const std::size_t count = length(values);
  if (!std::ranges::all_of(kStateAxes, [&](const char* axis) { return length(axis) == count; })) {
    return {};
  }
  std::vector<geometry::Point> points(count);
  for (std::size_t axis = 0; axis < 3 && count > 0; ++axis) {
    const std::vector<double> coordinates = file.read<double>(kStateAxes[axis]);
    for (std::size_t i = 0; i < count; ++i) {
      points[i][axis] = coordinates[i];
      if (!std::isfinite(coordinates[i])) {
        throw InputError(file.where(kStateAxes[axis]), "a coordinate is not finite");
      }
    }
  }
  return points;
}

std::optional<double> scalar_in(const ArrayFile& file, const std::string& name) {
  if (!file.has(name) || value_count(file.shape(name)) != 1) return std::nullopt;
  return file.read<double>(name).front();
}

/// `arrays` gives the name in the file of each variable to be read.
void read_saved_state(const ArrayFile& file, const std::map<std::string, std::string>& arrays,
                      simulation::Case& setup) {
  if (scalar_in(file, "format_version") > kStateFormatVersion) {
    throw InputError(file.where("format_version"), "a later release wrote this", "upgrade Auricle");
  }
  simulation::InitialState& state = setup.initial;
  if (!arrays.empty()) state.points = scattered_points(file, arrays.begin()->second);
  const Shape shape = state.points.empty() ? site_shape(setup.domain) : Shape{state.points.size()};
  for (const auto& [variable, name] : arrays) {
    state.values[variable] = read_site_array(file, name, shape);
  }
  setup.start = scalar_in(file, "t").value_or(0);
}

}  // namespace

std::string stored_name(std::string_view variable) {
  return std::string(variable == "u" ? "V" : variable);
}

void read_initial_state(const TomlValue& table, CaseInputs& inputs, simulation::Case& setup) {
  std::vector<std::string> keys{"file"};
  for (const auto& variable : setup.model.variables) keys.push_back(stored_name(variable.name));
  table.allow_only({keys.begin(), keys.end()});
  setup.initial.where = table.where();
  std::map<std::string, std::string> arrays;
  for (const auto& variable : setup.model.variables) {
    const std::string name(variable.name);
    const auto given = table.find(stored_name(name));
    if (given && !(given->is_text() && table.find("file"))) {
      setup.initial.values[name] = {static_cast<float>(given->number())};
    } else if (given || table.find("file")) {
      arrays[name] = given ? given->text() : stored_name(name);
    }
  }
  if (!arrays.empty()) read_saved_state(ArrayFile(inputs.find(table["file"])), arrays, setup);
}

void write_state(const Path& path, const simulation::InitialState& state, double time) {
  std::array<std::vector<float>, 3> coordinates;
  std::vector<OutputArray> variables{{"format_version", std::span(&kStateFormatVersion, 1)},
                                     {"t", std::span<const double>(&time, 1)}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const geometry::Point& point : state.points) coordinates[axis].push_back(point[axis]);
    variables.push_back({kStateAxes[axis], std::span<const float>(coordinates[axis])});
  }
  for (const auto& [name, values] : state.values) {
    variables.push_back({stored_name(name), std::span(values)});
  }
  write_mat(path, variables);
}

}  // namespace auricle::io
