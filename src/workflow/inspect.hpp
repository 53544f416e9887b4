#pragma once

#include "io/mesh/mesh_file.hpp"
#include "workflow/ep_recording.hpp"
#include "workflow/mech_commands.hpp"

namespace auricle::workflow {

/// A file, and what the user has to say of it. Only the options for its kind are read.
struct InspectOptions {
  io::Path file;
  io::TableLayout table;
  RecordingOptions recording;
  io::Path recording_mesh;  ///< For a recording without coordinates.
  io::MeshOptions mesh;
};

/// What is understood of any input or run. The result has its `kind`, any `warnings`, and under
/// `needed` what must still be stated or mended. Only a file that cannot be read is refused.
[[nodiscard]] Outcome inspect(const InspectOptions& options);

}  // namespace auricle::workflow
