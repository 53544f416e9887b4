#pragma once

#include "cli/commands.hpp"
#include "workflow/ep_problem.hpp"

namespace auricle::cli {

/// Adds what says where a file's samples are: names, axes, spacings and units.
void add_reading_options(CLI::App& command, io::ReadingOptions& options);

/// Adds those and what says what the values mean, but not the file itself.
void add_recording_options(CLI::App& command, workflow::RecordingOptions& options);

/// Adds the recording, its units, the cell model and the tissue.
void add_problem_options(CLI::App& command, workflow::ProblemOptions& options);

}  // namespace auricle::cli
