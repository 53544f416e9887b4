#pragma once

#include "geometry/nearest.hpp"
#include "pinn/problem.hpp"
#include "pinn/training/pulses.hpp"

namespace auricle::pinn {

/// What the known stimuli do to the potential's equation at any place and time.
class Stimulation {
 public:
  explicit Stimulation(const Problem& problem);

  [[nodiscard]] Forcing<float> at(const Point& position, double time) const;

  [[nodiscard]] Pulses pulses() const { return {trains_, onsets_, jump_time_}; }
  [[nodiscard]] bool covers(std::size_t stimulus, const Point& position) const;

 private:
  std::vector<geometry::Stimulus> stimuli_;
  std::vector<Pulses::Train> trains_;
  std::vector<double> onsets_;
  double jump_time_ = 0;
  std::optional<geometry::NearestPoints> nodes_;  ///< Those that node lists count.
};

/// Refuses a stimulus that misses the tissue.
void check_stimuli(const Problem& problem);

}  // namespace auricle::pinn
