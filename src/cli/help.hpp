#pragma once

#include <CLI/CLI.hpp>

namespace auricle::cli {

/// Sets the look of --help. Call it before adding subcommands, which inherit it.
void format_help(CLI::App& app);

/// Ends the command's --help with any `notes`, and then `examples`, one command a line. They should
/// work as typed after `auricle example`.
void set_examples(CLI::App& command, std::initializer_list<std::string_view> examples,
                  const std::string& notes = "");

/// Each cell model's parameters, as notes for `set_examples`.
[[nodiscard]] std::string parameter_notes();

}  // namespace auricle::cli
