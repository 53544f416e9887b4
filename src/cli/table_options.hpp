#pragma once

#include <CLI/CLI.hpp>

#include "io/table/layout.hpp"

namespace auricle::cli {

/// Adds the options that say what a table does not, such as --sheet, --mode and --stress-unit.
void add_table_options(CLI::App& command, io::TableLayout& layout);

}  // namespace auricle::cli
