#pragma once

#include "core/embedded.hpp"

// The files that cmake/report.cmake embeds.
namespace auricle::report {

/// The start of the page, and its stylesheet.
[[nodiscard]] std::span<const EmbeddedFile> head_files();
[[nodiscard]] std::span<const EmbeddedFile> script_files();

/// Each is a licence and a script.
[[nodiscard]] std::span<const EmbeddedFile> d3_files();
[[nodiscard]] std::span<const EmbeddedFile> three_files();

}  // namespace auricle::report
