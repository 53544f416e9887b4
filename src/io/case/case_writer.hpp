#pragma once

#include "io/files.hpp"
#include "simulation/case.hpp"

namespace auricle::io {

/// The tables of a case file that give its model, domain, diffusion and solver. Writes the files
/// that they name into `folder`. The domain may have no mask or regions, nor a grid its own fibres.
[[nodiscard]] std::string write_tissue_tables(const simulation::Case& setup, const Path& folder);

/// Its [[stimulus]] tables.
[[nodiscard]] std::string stimulus_tables(const simulation::Case& setup);

}  // namespace auricle::io
