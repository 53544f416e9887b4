#pragma once

#include "io/files.hpp"
#include "simulation/case.hpp"

namespace auricle::io {

struct CaseFile {
  simulation::Case setup;
  std::vector<Path> inputs;  ///< The other files that it named.
};

/// Reads a case from TOML `text`. Files that it names are found from the folder of `source`.
[[nodiscard]] CaseFile parse_case(std::string_view text, const Path& source);

/// Writes a state that a case can start from.
void write_state(const Path& path, const simulation::InitialState& state, double time);

/// Files call the potential V, and the gates by the model's names.
[[nodiscard]] std::string stored_name(std::string_view variable);

}  // namespace auricle::io
