#pragma once

#include "io/table/tissue_table.hpp"
#include "workflow/mech_commands.hpp"

namespace auricle::workflow {

/// Says what each block's columns were taken to hold, and what was passed over.
void note_tables(const io::TissueTables& tables, const Progress& progress);

struct Measurements {
  std::vector<mechanics::Specimen> specimens;
  std::vector<std::string> warnings;
};

/// The elastic steps of these modes, or of all if none is given.
[[nodiscard]] Measurements read_measurements(io::TissueTables& tables,
                                             const std::vector<std::string>& modes,
                                             const Progress& progress);

}  // namespace auricle::workflow
