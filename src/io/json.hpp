#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "io/files.hpp"

namespace auricle::io {

using Json = nlohmann::ordered_json;

template <class Value>
[[nodiscard]] Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// The error's message, without the library's code for it.
[[nodiscard]] std::string_view cause_of(const Json::exception& error);

[[nodiscard]] Json read_json(const Path& path);

/// Indented. NaN and infinity become null.
[[nodiscard]] std::string to_text(const Json& json);

void write_json(const Path& path, const Json& json);

/// Refuses a stored file with no `format_version`, or with one above `newest`.
void require_format_version(const Json& stored, int newest, const Path& path);

}  // namespace auricle::io
