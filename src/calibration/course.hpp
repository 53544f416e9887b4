#pragma once

#include "calibration/misfit.hpp"
#include "core/progress.hpp"
#include "pinn/recording.hpp"
#include "simulation/case.hpp"

namespace auricle::calibration {

/// With its case, all that it takes to run a calibrated simulation again, and on.
struct Course {
  struct Start {
    std::size_t frame = 0;
    std::vector<std::vector<float>> state;  ///< [variable][node]
  };

  pinn::Recording recording;
  double reach = 0;           ///< How far a sample corrects the potential, in mm,
  float gain = 0;             ///< and how hard.
  std::vector<Start> starts;  ///< Of the windows.
};

/// The first `variables` of the potential and the gates, as [variable][frame * points + point].
/// `times` rise from the first frame on. Past the last frame the simulation runs free.
[[nodiscard]] std::vector<std::vector<float>> predict(const simulation::Case& setup,
                                                      const Course& course,
                                                      std::span<const geometry::Point> points,
                                                      std::span<const double> times, int variables,
                                                      const Progress& progress = {});

/// The misfit in those frames of `whole` that the course, which has the same sites, did not get.
[[nodiscard]] Misfit held_out_misfit(const simulation::Case& setup, const Course& course,
                                     const pinn::Recording& whole, const Progress& progress = {});

/// At the last frame, on the solver's nodes.
[[nodiscard]] simulation::InitialState last_state(const simulation::Case& setup,
                                                  const Course& course);

}  // namespace auricle::calibration
