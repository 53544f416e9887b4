#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace auricle::io {

using Path = std::filesystem::path;

/// Throws an `InputError` that names the cause unless `path` is a file that can be read.
void require_file(const Path& path);

/// The file's bytes.
[[nodiscard]] std::string read_file(const Path& path);

/// The CRC-32 of the file's bytes, in hexadecimal.
[[nodiscard]] std::string checksum(const Path& path);
[[nodiscard]] std::string checksum_of(std::string_view bytes);

/// Lets `write` fill a temporary file, and then flushes and renames that, so that `path` is never
/// half written.
void replace_file(const Path& path, const std::function<void(const Path& temporary)>& write);

/// `replace_file` for bytes at hand.
void write_file(const Path& path, std::string_view bytes);

}  // namespace auricle::io
