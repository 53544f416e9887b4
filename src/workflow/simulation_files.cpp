#include "workflow/simulation_files.hpp"

#include <algorithm>

#include "io/case/case_file.hpp"
#include "workflow/case_description.hpp"

namespace auricle::workflow {
namespace {

io::FieldSet no_fields_yet(const simulation::Case& setup) {
  return {setup.domain, setup.model.milliseconds_per_time_unit, parameter_values(setup).dump()};
}

}  // namespace

SimulationFiles::SimulationFiles(const simulation::Case& setup, const RunFolder& folder,
                                 const std::string& format)
    : setup_(setup),
      folder_(folder),
      recording_(folder.stage("recording"), format, no_fields_yet(setup), frame_count(setup)),
      maps_(folder.stage("maps"), format, no_fields_yet(setup), 1) {}

void SimulationFiles::add(const simulation::Frame& frame) {
  if (frames_ == 0) put_mask();
  recording_.begin_frame(frame.time);
  for (std::size_t i = 0; i < frame.variables.size(); ++i) {
    const std::string name = io::stored_name(setup_.model.variables[i].name);
    if (i == 0 || setup_.output.gates) recording_.append(name, frame.variables[i]);
    if (i > 0 && frames_ == 0) recording_.put(name + "0", frame.variables[i]);
  }
  if (frame.tips) add_tips(frame.time, *frame.tips);
  ++frames_;
}

void SimulationFiles::finish(const simulation::Simulation& result) {
  if (frames_ > 0) recording_.finish();
  if (tips_) tips_->close();
  if (result.maps) {
    maps_.put("activation_time", result.maps->activation_time);
    maps_.put("apd", result.maps->duration);
    maps_.put("conduction_velocity", result.maps->velocity);
    maps_.finish();
  }
  if (result.last_state) {
    io::write_state(folder_.stage("state.mat"), *result.last_state, setup_.end);
  }
}

io::Json SimulationFiles::tip_counts() const {
  return tips_ ? io::Json{{"most", most_tips_}, {"last", last_tips_}} : io::Json();
}

void SimulationFiles::put_mask() {
  const auto* const grid = std::get_if<geometry::Grid>(&setup_.domain);
  if (grid == nullptr || grid->mask.empty()) return;
  recording_.put("mask", std::vector<float>(grid->mask.begin(), grid->mask.end()));
}

void SimulationFiles::add_tips(double time, const std::vector<simulation::Tip>& tips) {
  if (!tips_) tips_.emplace(folder_.stage("tips.csv")).write("t,x,y,z,chirality\n");
  for (const auto& [position, chirality] : tips) {
    tips_->write(fmt::format("{:.12g},{:.6g},{}\n", time, fmt::join(position, ","), chirality));
  }
  last_tips_ = tips.size();
  most_tips_ = std::max(most_tips_, last_tips_);
}

}  // namespace auricle::workflow
