#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace auricle::cells {

struct Parameter {
  enum class Range { kPositive, kNonNegative };

  std::string_view name;
  double value;  ///< The default.
  Range range = Range::kPositive;
};

/// Published values, in the order of a model's parameters.
template <std::size_t kCount>
struct ParameterSet {
  std::string_view name;
  std::array<double, kCount> values;
};

/// The voltage that a model's potential stands for.
struct VoltageScale {
  double rest;        ///< mV at 0.
  double span;        ///< mV from 0 to 1.
  double height = 1;  ///< Of an action potential in tissue, in the model's units.
};

/// The potential, then the gates.
struct Variable {
  std::string_view name;
  double rest;
};

}  // namespace auricle::cells
