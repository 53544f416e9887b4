#pragma once

#include "geometry/stimulus.hpp"
#include "io/files.hpp"
#include "io/toml_value.hpp"

namespace auricle::io {

/// In the order of `Stimulus::Kind`.
inline constexpr std::array kStimulusKinds{"current", "clamp", "reset"};

/// The text of a case or stimulus file.
[[nodiscard]] std::string read_case_text(const Path& path);

/// The [[stimulus]] tables of a TOML file, which may be a whole case file.
[[nodiscard]] std::vector<geometry::Stimulus> read_stimuli(const Path& path);
[[nodiscard]] std::vector<geometry::Stimulus> read_stimuli(const TomlValue& document);

/// The shape under `key` of `table`, which is "box", "ball" or "half_space".
[[nodiscard]] geometry::Shape read_shape(const TomlValue& table, std::string_view key);

/// A point that is not zero.
[[nodiscard]] geometry::Point read_direction(const TomlValue& value);

/// Refuses a document with a table that no case file has.
void require_case_tables(const TomlValue& document);

}  // namespace auricle::io
