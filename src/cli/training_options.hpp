#pragma once

#include "cli/commands.hpp"
#include "workflow/ep_training.hpp"

namespace auricle::cli {

/// Adds the network's size, recipe and device, --train-every and --resume.
void add_training_options(CLI::App& command, workflow::TrainingOptions& options);

}  // namespace auricle::cli
