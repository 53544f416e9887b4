#include "cells/cell_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace auricle::cells {
namespace {

template <class Model>
CellModel with_defaults() {
  CellModel model{.equations = Model{},
                  .name = Model::kName,
                  .milliseconds_per_time_unit = Model::kMillisecondsPerTimeUnit,
                  .voltage = Model::kVoltage,
                  .default_diffusion = Model::kDiffusion,
                  .variables = Model::kVariables,
                  .parameters = Model::kParameters};
  for (const Parameter& parameter : Model::kParameters) model.values.push_back(parameter.value);
  return model;
}

template <class... Models>
std::vector<CellModel> all_models(std::variant<Models...> /*list*/) {
  return {with_defaults<Models>()...};
}

template <class Range>
std::vector<std::string_view> names_of(const Range& items) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

template <class Range>
std::size_t index_by_name(const Range& items, std::string_view name, std::string_view complaint,
                          std::string_view where, std::string_view aside = "") {
  const std::vector<std::string_view> names = names_of(items);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(where, fmt::format("{} '{}'", complaint, name),
                     fmt::format("it has {}{}", fmt::join(names, ", "), aside));
  }
  return found - names.begin();
}

struct NamedValues {
  std::string_view name;
  std::vector<double> values;
};

std::vector<NamedValues> sets_of(const Equations& equations) {
  return std::visit(
      []<class Model>(Model) {
        std::vector<NamedValues> sets{{"default", with_defaults<Model>().values}};
        if constexpr (requires { Model::kSets; }) {
          for (const auto& [name, values] : Model::kSets) {
            sets.push_back({name, {values.begin(), values.end()}});
          }
        }
        return sets;
      },
      equations);
}

}  // namespace

std::size_t CellModel::index_of(std::string_view parameter, std::string_view where) const {
  return index_by_name(parameters, parameter, fmt::format("{} has no parameter", name), where,
                       ", and the tissue's diffusion is D");
}

std::size_t CellModel::variable_index(std::string_view variable, std::string_view where) const {
  return index_by_name(variables, variable, fmt::format("{} has no variable", name), where);
}

void CellModel::set(std::string_view parameter, double value, std::string_view where) {
  const std::size_t index = index_of(parameter, where);
  const bool may_be_zero = parameters[index].range == Parameter::Range::kNonNegative;
  if (!std::isfinite(value) || value < 0 || (value == 0 && !may_be_zero)) {
    throw InputError(where, fmt::format("{} is {}, but must be finite and {}", parameter, value,
                                        may_be_zero ? "not negative" : "positive"));
  }
  values[index] = value;
}

std::vector<std::string_view> CellModel::set_names() const { return names_of(sets_of(equations)); }

void CellModel::use_set(std::string_view set_name, std::string_view where) {
  const std::vector<NamedValues> sets = sets_of(equations);
  const std::string complaint = fmt::format("{} has no parameter set", name);
  values = sets[index_by_name(sets, set_name, complaint, where)].values;
}

std::vector<double> CellModel::rates(std::span<const double> state) const {
  return std::visit(
      [&]<class Model>(Model) {
        std::array<double, Model::kParameters.size()> constants{};
        std::array<double, Model::kVariables.size()> at{};
        std::copy_n(values.begin(), constants.size(), constants.begin());
        std::copy_n(state.begin(), at.size(), at.begin());
        const auto result = Model::rates(constants, at);
        return std::vector(result.begin(), result.end());
      },
      equations);
}

std::vector<double> CellModel::rest() const {
  std::vector<double> state;
  state.reserve(variables.size());
  for (const Variable& variable : variables) state.push_back(variable.rest);
  return state;
}

std::vector<std::string_view> model_names() { return names_of(all_models(Equations{})); }

CellModel model_named(std::string_view name, std::string_view where) {
  for (const CellModel& model : all_models(Equations{})) {
    if (model.name == name) return model;
  }
  throw InputError(where, fmt::format("there is no cell model '{}'", name),
                   fmt::format("choose from {}", fmt::join(model_names(), ", ")));
}

}  // namespace auricle::cells
