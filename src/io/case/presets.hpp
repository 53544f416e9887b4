#pragma once

#include <string>
#include <string_view>

namespace auricle::io {

/// A case that needs no file: one of the scenarios of Chiu et al. (2024).
struct Preset {
  std::string_view name;
  std::string_view toml;
};

/// Null if there is none.
[[nodiscard]] const Preset* preset_named(std::string_view name);

/// Their names, with commas between.
[[nodiscard]] std::string preset_names();

}  // namespace auricle::io
