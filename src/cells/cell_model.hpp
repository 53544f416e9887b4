#pragma once

#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "cells/aliev_panfilov.hpp"
#include "cells/bueno_orovio.hpp"
#include "cells/fenton_karma.hpp"
#include "cells/mitchell_schaeffer.hpp"

namespace auricle::cells {

/// Every cell model. Kernels reach a model's `rates` template through `std::visit`.
using Equations = std::variant<AlievPanfilov, FentonKarma, MitchellSchaeffer, BuenoOrovio>;

/// A cell model chosen at run time, with values for its parameters.
struct CellModel {
  Equations equations;
  std::string_view name;
  double milliseconds_per_time_unit;
  VoltageScale voltage;
  double default_diffusion;  ///< mm² per time unit.
  std::span<const Variable> variables;
  std::span<const Parameter> parameters;
  std::vector<double> values;  ///< One for each of `parameters`.

  /// `where` names the option or line that asked, for the error.
  [[nodiscard]] std::size_t index_of(std::string_view parameter, std::string_view where) const;
  [[nodiscard]] std::size_t variable_index(std::string_view variable, std::string_view where) const;
  void set(std::string_view parameter, double value, std::string_view where);

  /// The published parameter sets. Every model has "default".
  [[nodiscard]] std::vector<std::string_view> set_names() const;
  void use_set(std::string_view set_name, std::string_view where);

  /// The rate of each variable, for work outside the kernels.
  [[nodiscard]] std::vector<double> rates(std::span<const double> state) const;
  [[nodiscard]] std::vector<double> rest() const;
};

[[nodiscard]] std::vector<std::string_view> model_names();

/// The model with its default parameters.
[[nodiscard]] CellModel model_named(std::string_view name, std::string_view where);

}  // namespace auricle::cells
