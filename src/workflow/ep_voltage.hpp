#pragma once

#include "cells/cell_model.hpp"
#include "core/progress.hpp"
#include "pinn/held_out.hpp"
#include "pinn/units.hpp"

namespace auricle::workflow {

/// What the recorded values mean. Of `range`, `unit` and `normalise`, one at most is given.
struct VoltageOptions {
  std::vector<double> range;  ///< At rest and at the peak.
  std::string unit;           ///< mV, V or uV.
  std::string normalise;      ///< "global" or "site".
  int drift = 0;              ///< By site: the degree of the polynomial that rest follows in time.
  std::string polarity;  ///< "upright" or "inverted". Empty is upright, unless it looks otherwise.
  /// Takes out every sample that the fit will be tested on, so that none has a say in the levels.
  std::function<pinn::HeldOut(pinn::Recording&)> hold_out;
};

/// Brings the values of a recording, whose times are already the model's, to the model's scale, and
/// notes in `units` how to go back. Refuses values that cannot be what they are said to be.
/// `units.potential_unit` holds the file's own unit, if any.
void convert_voltage(const VoltageOptions& options, const cells::CellModel& model,
                     const std::string& source, pinn::Recording& recording, pinn::Units& units,
                     const Progress& progress);

}  // namespace auricle::workflow
