#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/json.hpp"

namespace auricle::workflow {

/// What every command that writes a run's folder is told.
struct RunOptions {
  io::Path folder;
  /// Allows a folder that is not empty, and replaces the run in it.
  bool force = false;
  std::uint64_t seed = 0;
  /// Recorded in result.json, so that a caller can know a finished run as its own.
  std::string fingerprint;
};

/// What every command gives back.
struct Outcome {
  io::Json result;      ///< For programs.
  std::string summary;  ///< For people: whole lines.
};

/// The lines of a summary that give these warnings.
[[nodiscard]] inline std::string warning_lines(const std::vector<std::string>& warnings) {
  std::string lines;
  for (const std::string& warning : warnings) lines.append("Warning: ").append(warning) += ".\n";
  return lines;
}

}  // namespace auricle::workflow
