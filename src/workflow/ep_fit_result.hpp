#pragma once

#include "io/json.hpp"
#include "pinn/assessment.hpp"
#include "pinn/training/state.hpp"
#include "pinn/units.hpp"

namespace auricle::workflow {

/// What a fit has to tell.
struct FitFindings {
  const pinn::Problem& problem;
  const pinn::Recipe& recipe;
  pinn::Units units;
  const pinn::TrainingState& state;
  pinn::Physics physics;
  pinn::Assessment assessment;
  double training_seconds = 0;
};

[[nodiscard]] io::Json fit_result(const FitFindings& found);
[[nodiscard]] std::string fit_summary(const FitFindings& found, const io::Path& folder);

}  // namespace auricle::workflow
