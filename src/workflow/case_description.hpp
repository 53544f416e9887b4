#pragma once

#include "core/progress.hpp"
#include "io/json.hpp"
#include "simulation/case.hpp"

namespace auricle::workflow {

/// D and the cell model's parameters, by name.
[[nodiscard]] io::Json parameter_values(const simulation::Case& setup);

/// Says what tissue and what time the case is of.
void describe_case(const simulation::Case& setup, const Progress& progress);

}  // namespace auricle::workflow
