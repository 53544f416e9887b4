#include "workflow/ep_simulate.hpp"

#include <algorithm>

#include "io/case/case_file.hpp"
#include "io/case/presets.hpp"
#include "io/case/stimulus_file.hpp"
#include "pinn/signal/traces.hpp"
#include "report/simulation_pictures.hpp"
#include "workflow/case_description.hpp"
#include "workflow/ep_setting.hpp"
#include "workflow/run_report.hpp"
#include "workflow/simulation_files.hpp"

namespace auricle::workflow {
namespace {

using simulation::Case;
using simulation::Simulation;

/// Of the values that are not NaN; NaN if there are none.
double map_quantile(std::vector<float> values, double share) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  return pinn::quantile_of({values.begin(), values.end()}, share);
}

io::Json map_figures(const simulation::Maps& maps, double milliseconds) {
  const auto is_known = [](float time) { return !std::isnan(time); };
  return {{"activated_sites", std::ranges::count_if(maps.activation_time, is_known)},
          {"recovered_sites", std::ranges::count_if(maps.duration, is_known)},
          {"last_activation_ms", map_quantile(maps.activation_time, 1) * milliseconds},
          {"median_apd_ms", map_quantile(maps.duration, 0.5) * milliseconds},
          {"median_velocity_m_per_s", map_quantile(maps.velocity, 0.5) / milliseconds}};
}

io::Json simulation_details(const Case& setup, const Simulation& result,
                            const SimulationFiles& files) {
  const simulation::Plan& plan = result.plan;
  const double milliseconds = setup.model.milliseconds_per_time_unit;
  io::Json details{{"model", setup.model.name},
                   {"milliseconds_per_time_unit", milliseconds},
                   {"parameters", io::Json::object()},
                   {"sites", simulation::site_count(setup.domain)},
                   {"frames", files.frames()},
                   {"solver",
                    {{"nodes", plan.nodes},
                     {"refine", plan.refine},
                     {"effective_spacing", plan.spacing},
                     {"space_order", plan.space_order},
                     {"time_step", plan.time_step},
                     {"steps", result.steps},
                     {"stages", result.stages},
                     {"precision", "single"},
                     {"stepping_seconds", result.stepping_seconds},
                     {"wave_speed", plan.wave_speed.value_or(NAN)},
                     {"wave_speed_error", plan.speed_error.value_or(NAN)}}},
                   {"maps", result.maps ? map_figures(*result.maps, milliseconds) : io::Json()},
                   {"tips", files.tip_counts()},
                   {"warnings", result.warnings},
                   {"stop_reason", result.divergence ? "not finite" : "finished"}};
  const io::Json values = parameter_values(setup);
  for (const auto& [name, value] : values.items()) {
    details["parameters"][name] = {{"value", value}, {"estimated", false}};
  }
  if (const auto& divergence = result.divergence) {
    const auto& place = divergence->place;
    details["divergence"] = {{"time", divergence->time}, {"place", {place[0], place[1], place[2]}}};
  }
  return details;
}

std::string simulation_summary(const io::Json& result, const io::Path& folder) {
  std::string text =
      fmt::format("Simulated {} frames of {} sites in {:.1f} s, into {}\n", result["frames"].dump(),
                  result["sites"].dump(), result["seconds"].get<double>(), folder.string());
  const auto line = [&](const char* group, const char* key, std::string_view format,
                        double scale = 1) {
    const double value = result[group].is_null() ? NAN : result[group][key].get<double>();
    if (!std::isnan(value)) text += "  " + fmt::format(fmt::runtime(format), scale * value) + '\n';
  };
  line("solver", "wave_speed_error", "error in wave speed    about {:.2f}%", 100);
  line("maps", "activated_sites", "sites activated        {:.0f}");
  line("maps", "last_activation_ms", "last activation        {:.1f} ms");
  line("maps", "median_velocity_m_per_s", "median velocity        {:.3g} m/s");
  line("maps", "recovered_sites", "sites recovered        {:.0f}");
  line("maps", "median_apd_ms", "median duration (APD)  {:.1f} ms");
  line("tips", "most", "most rotor tips        {:.0f}");
  return text + warning_lines(result["warnings"].get<std::vector<std::string>>());
}

}  // namespace

std::string case_text(const std::string& source) {
  if (const auto preset = io::preset_named(source)) return std::string(*preset);
  if (!exists(io::Path(source))) {
    throw InputError(source, "there is no such file or preset",
                     "the presets are " + io::preset_names());
  }
  return io::read_case_text(source);
}

Outcome simulate(const SimulateOptions& options, const Progress& progress) {
  RunFolder folder(options.run, "ep simulate");
  const std::string text = case_text(options.source);
  io::CaseFile file = io::parse_case(text, options.source);
  if (!io::preset_named(options.source)) folder.add_input(options.source);
  for (const io::Path& input : file.inputs) folder.add_input(input);
  Case& setup = file.setup;
  for (const std::string& setting : options.settings) {
    if (const auto d = apply_setting(setting, setup.model)) setup.diffusion.base = {*d, *d};
  }
  setup.output.gates = setup.output.gates || options.gates;
  folder.will_write({"recording." + options.format, "maps." + options.format});
  if (setup.output.state) folder.will_write({"state.mat"});
  describe_case(setup, progress);

  SimulationFiles files(setup, folder, options.format);
  report::SimulationPictures pictures(setup);
  double picture_seconds = 0;
  const auto record = [&](const simulation::Frame& frame) {
    files.add(frame);
    const Stopwatch stopwatch;
    pictures.add(frame);
    picture_seconds += stopwatch.seconds();
  };
  const Simulation simulated = simulation::simulate(setup, record, progress);
  files.finish(simulated);
  io::Json details = simulation_details(setup, simulated, files);
  details["settings"] = {{"format", options.format},
                         {"set", options.settings},
                         {"gates", setup.output.gates},
                         {"case", text}};
  const std::string report =
      stage_report(folder, details, [&] { return pictures.data(simulated); }, picture_seconds);
  const io::Json result = folder.commit(details);
  if (const auto& divergence = simulated.divergence) {
    throw std::runtime_error(fmt::format(
        "the state is not finite at t = {:g}, near ({:.4g}) mm; the {} frames so far are in {}; "
        "check the stimuli and parameters, or shorten solver.time_step",
        divergence->time, fmt::join(divergence->place, ", "), files.frames(),
        options.run.folder.string()));
  }
  return {result, simulation_summary(result, options.run.folder) + report};
}

}  // namespace auricle::workflow
