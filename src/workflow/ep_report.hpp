#pragma once

#include "calibration/calibrate.hpp"
#include "pinn/held_out.hpp"
#include "workflow/run_report.hpp"

namespace auricle::workflow {

/// `stage_report` for a fit. The held-out samples must be back in the problem's recording.
[[nodiscard]] std::string stage_fit_report(const RunFolder& folder, io::Json& details,
                                           const pinn::Problem& problem, const pinn::Field& field,
                                           const pinn::HeldOut& held_out);

/// `stage_report` for a calibration. `whole` is the recording with any frames that were held out.
[[nodiscard]] std::string stage_calibration_report(const RunFolder& folder, io::Json& details,
                                                   const pinn::Problem& problem,
                                                   const calibration::Calibration& found,
                                                   const pinn::Recording& whole);

}  // namespace auricle::workflow
