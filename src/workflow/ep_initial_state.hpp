#pragma once

#include "workflow/ep_problem.hpp"

namespace auricle::workflow {

/// [gate][site] from `options.initial_state`. `recording` is in the model's units.
[[nodiscard]] std::vector<std::vector<float>> read_initial_gates(const ProblemOptions& options,
                                                                 const cells::CellModel& model,
                                                                 const io::Layout& layout,
                                                                 const pinn::Recording& recording,
                                                                 const Progress& progress);

}  // namespace auricle::workflow
