#pragma once

#include "mechanics/discovery.hpp"

namespace auricle::workflow {

/// How one parameter of the chosen law varies among the specimens.
struct ParameterSpread {
  mechanics::TermId id;
  std::string_view parameter;  ///< "amplitude" or "exponent".
  double mean;
  double deviation;  ///< NaN for a single value.
  mechanics::Interval extremes;
};

[[nodiscard]] std::vector<ParameterSpread> parameter_spreads(const mechanics::Model& model);

/// Such as "1 test" or "3 tests".
[[nodiscard]] std::string counted(std::size_t count, std::string_view thing);

/// What whoever uses a saved law should know of it.
[[nodiscard]] std::vector<std::string> material_warnings(const mechanics::Material& material);

/// The discovery, for people.
[[nodiscard]] std::string summarise(const mechanics::Discovery& discovery);

}  // namespace auricle::workflow
