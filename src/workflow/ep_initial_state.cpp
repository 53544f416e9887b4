#include "workflow/ep_initial_state.hpp"

#include <algorithm>

#include "io/recording/recording.hpp"
#include "io/recording/roles.hpp"

namespace auricle::workflow {
namespace {

/// Well above any noise that a fit could bear.
constexpr double kWorstFirstFrameMisfit = 0.25;

/// Published states of models with one gate call the potential v_init.
std::string initial_potential(const io::ArrayFile& file, const cells::CellModel& model) {
  const bool v_is_gate = std::ranges::count(model.variables, "v", &cells::Variable::name) > 0;
  for (const std::string name : {"V0", "u0", "u_init", "v_init"}) {
    if (file.has(name) && !(name == "v_init" && v_is_gate)) return name;
  }
  return "";
}

std::string gate_array(const io::ArrayFile& file, io::ArrayRoles& roles, std::string_view gate,
                       const cells::CellModel& model) {
  const std::string role = fmt::format("{}0", gate);
  std::string published = fmt::format("{}_init", gate);
  if (std::string name = roles.find(role); !name.empty()) return name;
  if (file.has(published) && (gate != "v" || file.has("u_init"))) return published;
  // Formats that hold one array without a name call it V.
  if (model.variables.size() == 2 && file.has("V") && file.contents().arrays.size() == 1)
    return "V";
  return roles.require(role);
}

double first_frame_misfit(const std::vector<float>& potential, const pinn::Recording& recording) {
  double sum = 0;
  double count = 0;
  for (std::size_t site = 0; site < potential.size(); ++site) {
    const double difference = potential[site] - recording.values[site];
    if (std::isnan(difference)) continue;
    sum += difference * difference;
    ++count;
  }
  return std::sqrt(sum / count);
}

/// The order of a square array's axes cannot be told from its lengths, but the state's potential
/// must be the recording's first frame.
std::string checked_axes(const io::ArrayFile& file, const std::string& potential,
                         const std::string& stated, const io::Layout& layout,
                         const pinn::Recording& recording, const Progress& progress) {
  const auto misfit_along = [&](const std::string& axes) {
    return first_frame_misfit(io::read_site_values(file, potential, layout, axes), recording);
  };
  const double misfit = misfit_along(stated);
  const bool square = layout.lengths.size() == 3 && layout.lengths.contains('y') &&
                      layout.lengths.at('x') == layout.lengths.at('y');
  if (square && stated.empty()) {
    for (const std::string axes : {"xy", "yx"}) {
      if (!(misfit_along(axes) < std::min(0.8 * misfit, kWorstFirstFrameMisfit))) continue;
      progress.note(
          fmt::format("{} matches the first frame as {}, so the gates are read in that order",
                      file.where(potential), io::axes_text(axes)));
      return axes;
    }
  }
  if (misfit > kWorstFirstFrameMisfit && stated.empty()) {
    throw InputError(
        file.where(potential),
        fmt::format("it differs from the recording's first frame by {:.2g} (rms)", misfit),
        "give the state at that frame, or confirm this one with --initial-axes");
  }
  return stated;
}

}  // namespace

std::vector<std::vector<float>> read_initial_gates(const ProblemOptions& options,
                                                   const cells::CellModel& model,
                                                   const io::Layout& layout,
                                                   const pinn::Recording& recording,
                                                   const Progress& progress) {
  const io::ArrayFile file(options.initial_state);
  io::ArrayRoles roles(file, options.reading.variables);
  std::vector<std::string> names;
  for (const cells::Variable& gate : model.variables.subspan(1))
    names.push_back(gate_array(file, roles, gate.name, model));
  const std::string potential = initial_potential(file, model);
  const std::string axes = potential.empty() ? options.initial_axes
                                             : checked_axes(file, potential, options.initial_axes,
                                                            layout, recording, progress);
  std::vector<std::vector<float>> gates;
  gates.reserve(names.size());
  for (const std::string& name : names)
    gates.push_back(io::read_site_values(file, name, layout, axes));
  return gates;
}

}  // namespace auricle::workflow
