#pragma once

#include "io/json.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/recording/layout.hpp"
#include "workflow/ep_voltage.hpp"

namespace auricle::workflow {

/// A recording, and how to read it.
struct RecordingOptions {
  io::Path recording;
  io::ReadingOptions reading;      ///< Its unit of length is also that of a box or a shell.
  std::vector<double> time_range;  ///< The first and last time to use. Empty is all.
  VoltageOptions voltage;
  io::Path mask;  ///< In place of the recording's own.
};

struct LoadedRecording {
  io::Layout layout;  ///< In the file's units, and with all its frames.
  pinn::Recording recording;
  pinn::Units units;
  std::vector<float> mask;  ///< If there is one: above 0 at the sites that are tissue.
};

/// Reads the recording, and converts it to the model's units in place.
[[nodiscard]] LoadedRecording load_recording(const io::ArrayFile& file, const io::Layout& layout,
                                             const RecordingOptions& options,
                                             const cells::CellModel& model,
                                             const Progress& progress);

/// A recording's mesh. Unless `options` or its format give its unit, that is `length_unit` or mm.
[[nodiscard]] geometry::Mesh read_recording_mesh(const io::Path& path, io::MeshOptions options,
                                                 const std::string& length_unit);

/// The nodes as a recording's sites: in `length_unit` if that is stated, or else in `units`.
[[nodiscard]] std::vector<geometry::Point> nodes_in_unit(const geometry::Mesh& mesh,
                                                         const std::string& length_unit,
                                                         pinn::Units units = {});

/// Sets the units of length and time that the layout states, and leaves the others as they are.
void take_stated_units(const io::Layout& layout, pinn::Units& units);

/// Says how the file was understood.
void describe_layout(const io::Path& path, const io::Layout& layout, const Progress& progress);

[[nodiscard]] io::Json recording_settings(const RecordingOptions& options);

}  // namespace auricle::workflow
