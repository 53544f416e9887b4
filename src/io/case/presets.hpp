#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/embedded.hpp"

namespace auricle::io {

/// The cases in presets/, which are compiled in: the scenarios of Chiu et al. (2024).
[[nodiscard]] std::span<const EmbeddedFile> preset_files();

/// Its TOML.
[[nodiscard]] std::optional<std::string_view> preset_named(std::string_view name);

/// Their names, with commas between.
[[nodiscard]] std::string preset_names();

}  // namespace auricle::io
