#include "cli/problem_options.hpp"

#include "pinn/signal/levels.hpp"

namespace auricle::cli {
namespace {

void add_voltage_options(CLI::App& command, workflow::VoltageOptions& options) {
  auto* const range = add_comma_list(command, "--voltage-range", options.range, "REST,PEAK",
                                     "The recorded values that the model calls 0 and 1");
  auto* const unit = command
                         .add_option("--voltage-unit", options.unit,
                                     "mV, V or uV, if V is a transmembrane voltage")
                         ->excludes(range);
  command
      .add_option("--normalise", options.normalise,
                  "Find rest and peak in the data: once, or at each site")
      ->check(CLI::IsMember({"global", "site"}))
      ->excludes(range)
      ->excludes(unit);
  command
      .add_option("--drift", options.drift,
                  "With --normalise site: remove a polynomial of this degree")
      ->check(CLI::Range(0, pinn::kHighestDriftDegree));
  command.add_option("--polarity", options.polarity, "Inverted if the signal falls on excitation")
      ->check(CLI::IsMember({"upright", "inverted"}));
}

}  // namespace

void add_reading_options(CLI::App& command, io::ReadingOptions& options) {
  command.option_defaults()->group("Reading a recording");
  add_comma_list(command, "--variables", options.variables, "ROLE=NAME",
                 "The file's names for V, t, x, y, z, mask and gates such as w0");
  command.add_option("--axes", options.axes,
                     "Order of V's axes where their lengths do not tell, such as t,y,x");
  command.add_option("--length-unit", options.length_unit,
                     "um, mm, cm or m, if the file does not say");
  command.add_option("--time-unit", options.time_unit, "us, ms, s or TU, if the file does not say");
  add_comma_list(command, "--pixel-size", options.pixel_size, "DX[,DY[,DZ]]",
                 "For a file without x: in mm, or the --length-unit");
  auto* const rate =
      command.add_option("--frame-rate", options.frame_rate, "For a file without t: in Hz");
  command
      .add_option("--frame-interval", options.frame_interval,
                  "For a file without t: the time between frames")
      ->excludes(rate);
}

void add_recording_options(CLI::App& command, workflow::RecordingOptions& options) {
  add_reading_options(command, options.reading);
  add_comma_list(command, "--time-range", options.time_range, "T0,T1", "Use only these frames");
  add_voltage_options(command, options.voltage);
  command.add_option("--mask", options.mask, "An image or array that is above 0 in tissue");
}

void add_problem_options(CLI::App& command, workflow::ProblemOptions& options) {
  command
      .add_option("recording", options.recording,
                  "The recording: .mat, .npz, .npy, .h5, .tif, .csv, or .igb with --mesh")
      ->required();
  add_recording_options(command, options);

  command.option_defaults()->group("Cells and tissue");
  command
      .add_option("--model", options.model,
                  fmt::format("{}", fmt::join(cells::model_names(), ", ")))
      ->required();
  command.add_option("--parameter-set", options.parameter_set,
                     "A published set of the model's parameters");
  add_comma_list(command, "--set", options.settings, "NAME=VALUE",
                 "A parameter's value, or first guess; D is in mm² per time unit");
  add_comma_list(command, "--estimate", options.estimate, "NAME,...", "Parameters to estimate");
  auto* const state = command.add_option("--initial-state", options.initial_state,
                                         "Gates at the first frame: v0, w0, ...");
  command
      .add_option("--initial-axes", options.initial_axes, "Order of the gates' axes, such as y,x")
      ->needs(state);
  command.add_option("--stimuli", options.stimuli, "A TOML file with [[stimulus]] tables");

  auto* const box =
      add_comma_list(command, "--box", options.box, "X0,X1,...", "The tissue's walls");
  auto* const shell =
      add_comma_list(command, "--shell", options.shell, "R0,R1", "A spherical shell's radii")
          ->excludes(box);
  auto* const mesh = command.add_option("--mesh", options.mesh, "A surface or volume mesh")
                         ->excludes(box)
                         ->excludes(shell);
  command
      .add_option("--mesh-unit", options.mesh_unit,
                  "um, mm, cm or m (default: the recording's; um for openCARP)")
      ->needs(mesh);
  command.add_option("--fibre-file", options.fibre_file, "A VTK file with the mesh's fibres")
      ->needs(mesh);
  auto* const across = command.add_option("--across", options.across,
                                          "Diffusion across the fibres, as a share of D");
  add_comma_list(command, "--fibre", options.fibre, "X,Y,...", "Direction of straight fibres")
      ->excludes(shell)
      ->needs(across);
}

}  // namespace auricle::cli
