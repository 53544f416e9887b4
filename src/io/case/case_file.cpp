#include "io/case/case_file.hpp"

#include "io/case/stimulus_file.hpp"
#include "io/case/tables.hpp"

namespace auricle::io {
namespace {

constexpr double kMostFrames = 1e7;

cells::CellModel read_model(const TomlValue& table) {
  table.allow_only({"name", "set", "parameters"});
  cells::CellModel model = cells::model_named(table["name"].name(), table["name"].where());
  if (const auto set = table.find("set")) model.use_set(set->name(), set->where());
  if (const auto parameters = table.find("parameters")) {
    for (const std::string& name : parameters->keys()) {
      const TomlValue value = (*parameters)[name];
      model.set(name, value.number(), value.where());
    }
  }
  return model;
}

void read_time(const TomlValue& table, simulation::Case& setup) {
  table.allow_only({"start", "end"});
  table.read("start", setup.start, &TomlValue::number);
  setup.end = table["end"].number();
  if (!(setup.end > setup.start)) {
    table["end"].refuse(fmt::format("this must be after the start, {:g}", setup.start));
  }
  // The time before 0 is a lead-in.
  setup.output.start = setup.end > 0 ? std::max(setup.start, 0.0) : setup.start;
  setup.output.maps_start = setup.output.start;
}

void read_output(const TomlValue& table, simulation::Case& setup) {
  table.allow_only({"start", "interval", "gates", "state", "maps", "maps_start", "activation_level",
                    "recovery_level"});
  simulation::OutputOptions& output = setup.output;
  const auto time_in_run = [&](std::string_view key, double time) {
    table.read(key, time, &TomlValue::number);
    if (time < setup.start || time > setup.end) {
      table[key].refuse(
          fmt::format("this is outside the run, {:g} to {:g}", setup.start, setup.end));
    }
    return time;
  };
  output.start = time_in_run("start", output.start);
  output.maps_start = time_in_run("maps_start", output.start);
  table.read("interval", output.interval, &TomlValue::positive);
  table.read("gates", output.gates, &TomlValue::boolean);
  table.read("state", output.state, &TomlValue::boolean);
  table.read("maps", output.maps, &TomlValue::boolean);
  table.read("activation_level", output.activation_level, &TomlValue::positive);
  table.read("recovery_level", output.recovery_level, &TomlValue::positive);
  if (output.recovery_level > output.activation_level) {
    table.refuse("recovery_level must not be above activation_level");
  }
}

simulation::SolverOptions read_solver(const TomlValue& table) {
  table.allow_only({"tolerance", "refine", "stencil", "time_step", "max_nodes"});
  simulation::SolverOptions solver;
  table.read("tolerance", solver.tolerance, &TomlValue::number);
  if (solver.tolerance < 5e-4 || solver.tolerance > 0.3) {
    table["tolerance"].refuse("this must be from 0.0005 to 0.3", "0.01 is 1% of the wave speed");
  }
  table.read("time_step", solver.time_step, &TomlValue::positive);
  if (const auto refine = table.find("refine")) solver.refine = refine->integer(1, 10'000);
  if (const auto most = table.find("max_nodes")) solver.max_nodes = most->integer(1, 100'000'000);
  if (const auto stencil = table.find("stencil")) {
    solver.three_point = stencil->choice({"three-point", "five-point"}) == 0;
  }
  return solver;
}

}  // namespace

CaseFile parse_case(std::string_view text, const Path& source) {
  const TomlValue document = TomlValue::parse(text, source.string());
  require_case_tables(document);
  CaseInputs inputs{source.parent_path()};
  simulation::Case setup{.model = read_model(document["model"]),
                         .domain = read_domain(document, inputs),
                         .stimuli = read_stimuli(document),
                         .where = source.string()};
  read_diffusion(document, inputs, setup);
  if (const auto table = document.find("initial")) read_initial_state(*table, inputs, setup);
  read_time(document["time"], setup);
  if (const auto table = document.find("output")) read_output(*table, setup);
  if ((setup.end - setup.output.start) / setup.output.interval > kMostFrames) {
    document["time"].refuse(fmt::format("the run has more than {:g} frames", kMostFrames),
                            "shorten it, or raise output.interval");
  }
  if (const auto table = document.find("solver")) setup.solver = read_solver(*table);
  return {std::move(setup), std::move(inputs.paths)};
}

}  // namespace auricle::io
