#pragma once

#include <string>

#include "pinn/field.hpp"
#include "pinn/held_out.hpp"
#include "pinn/problem.hpp"

// How far a fit can be trusted, judged on samples and places that training did not see.
namespace auricle::pinn {

/// Root mean square errors on held-out samples. NaN if there are none.
struct HeldOutError {
  std::size_t samples = 0;
  double fit;
  double interpolation;  ///< Linear in time, between the same site's training samples.
};

/// One equation's residual, on points spread evenly over the domain and the recording's time.
struct ResidualSize {
  double rms;       ///< Per time unit.
  double relative;  ///< Its mean size over that of the variable's rate of change.
};

struct Assessment {
  double training_error;
  /// The part of that which neighbouring samples share, and which is therefore not noise.
  double systematic_error;
  HeldOutError held_out;
  std::vector<HeldOutError> held_out_by_frame;
  std::vector<ResidualSize> residuals;  ///< For the potential and each gate.
  // Both are empty if the fit can be trusted.
  std::vector<std::string> warnings;  ///< On its test against held-out samples.
  std::vector<std::string> misfits;   ///< How it fails the data or the equations.
};

/// The recording must have its held-out samples back.
[[nodiscard]] Assessment assess(const Problem& problem, const Field& field, const Physics& physics,
                                const HeldOut& held_out, const Progress& progress = {});

}  // namespace auricle::pinn
