#pragma once

#include "io/files.hpp"

namespace auricle::io {

/// A text file in any encoding, as UTF-8 without a byte order mark. `most_bytes` is below 2^31.
[[nodiscard]] std::string read_text(const Path& path, std::size_t most_bytes);
/// The same for its first bytes alone.
[[nodiscard]] std::string read_text_start(const Path& path, std::size_t bytes);

/// Refuses a file that cannot be read, or has more than `most_bytes`.
void require_file_within(const Path& path, std::size_t most_bytes);

/// Without spaces of any kind, line breaks and byte order marks at its ends.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The same for two spellings of a name that differ only in letter case, Unicode form or a full
/// stop at the end.
[[nodiscard]] std::string name_key(std::string_view name);

/// The file's extension in lower case, such as ".mat".
[[nodiscard]] inline std::string ending_of(const Path& path) {
  return name_key(path.extension().string());
}

/// The `name_key` without spaces and punctuation: "P1 (kPa)" gives "p1kpa".
[[nodiscard]] std::string plain_name(std::string_view text);

/// The start of a user's text, on one line, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace auricle::io
