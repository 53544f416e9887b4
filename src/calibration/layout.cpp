#include "calibration/layout.hpp"

#include <algorithm>

#include "calibration/shooting.hpp"
#include "simulation/plan.hpp"

namespace auricle::calibration {
namespace {

/// Gates that last a beat are told from parameters only over more than one. Over many, a gate's
/// error can grow without bound.
constexpr double kBeatsInWindow = 1.6;

}  // namespace

std::vector<Frames> choose_windows(const Task& task) {
  const std::size_t intervals = task.problem.recording.times.size() - 1;
  const auto wanted = std::lround(task.beats / kBeatsInWindow);
  const std::size_t most = task.options.map_diffusion ? 1 : std::max<std::size_t>(intervals / 4, 1);
  const std::size_t count = std::clamp<std::size_t>(wanted, 1, most);
  std::vector<Frames> windows;
  for (std::size_t w = 0; w < count; ++w) {
    const std::size_t first = w * intervals / count;
    windows.push_back({first, (w + 1) * intervals / count - first + 1});
  }
  return windows;
}

simulation::Case planned(simulation::Case setup) {
  simulation::Case uniform = setup;
  std::ranges::fill(uniform.diffusion.map, 1);
  const simulation::Plan plan = simulation::discretise(uniform).plan;
  setup.solver.refine = plan.refine;
  setup.solver.time_step = plan.time_step;
  return setup;
}

simulation::Case refined(simulation::Case setup) {
  *setup.solver.refine *= kFinalRefinement;
  *setup.solver.time_step /= kFinalRefinement;
  return setup;
}

void check_size(const Task& task) {
  const simulation::Case setup = planned(task.setup);
  const simulation::Plan plan = simulation::discretise(setup).plan;
  (void)Effort(task, setup, plan.nodes, plan.decay, choose_windows(task)).checkpoint_steps();
  if (!task.options.solver.refine) (void)simulation::discretise(refined(setup));
}

}  // namespace auricle::calibration
