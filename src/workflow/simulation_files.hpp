#pragma once

#include "io/field/field_writer.hpp"
#include "io/json.hpp"
#include "simulation/simulate.hpp"
#include "workflow/run_folder.hpp"

namespace auricle::workflow {

/// Puts a simulation's frames, tips, maps and last state into the run's folder.
class SimulationFiles {
 public:
  SimulationFiles(const simulation::Case& setup, const RunFolder& folder,
                  const std::string& format);

  void add(const simulation::Frame& frame);
  void finish(const simulation::Simulation& result);

  [[nodiscard]] std::size_t frames() const { return frames_; }
  /// Null where no tips were sought.
  [[nodiscard]] io::Json tip_counts() const;

 private:
  void put_mask();
  void add_tips(double time, const std::vector<simulation::Tip>& tips);

  const simulation::Case& setup_;
  const RunFolder& folder_;
  io::FieldWriter recording_;
  io::FieldWriter maps_;
  std::optional<io::OutputFile> tips_;
  std::size_t frames_ = 0;
  std::size_t last_tips_ = 0;
  std::size_t most_tips_ = 0;
};

}  // namespace auricle::workflow
