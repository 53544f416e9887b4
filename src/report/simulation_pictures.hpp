#pragma once

#include <exception>
#include <memory>

#include "report/page.hpp"
#include "simulation/simulate.hpp"

namespace auricle::report {

/// Keeps what the page needs of a simulation's frames as they go by.
class SimulationPictures {
 public:
  /// Keeps a reference to `setup`.
  explicit SimulationPictures(const simulation::Case& setup);
  ~SimulationPictures();

  /// Never throws, so that it cannot end the simulation. `data` throws in its place.
  void add(const simulation::Frame& frame) noexcept;
  [[nodiscard]] Json data(const simulation::Simulation& result) const;

 private:
  class Recorder;

  const simulation::Case& setup_;
  std::unique_ptr<Recorder> recorder_;
  std::exception_ptr failure_;
};

}  // namespace auricle::report
