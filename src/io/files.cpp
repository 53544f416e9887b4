#include "io/files.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "core/error.hpp"
#include "io/staging.hpp"

namespace auricle::io {
namespace {

std::ifstream open_to_read(const Path& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError(path.string(), "this is a folder, but a file is needed");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path.string(), fmt::format("cannot open: {}", std::strerror(errno)));
  return file;
}

void for_each_block(const Path& path, const std::function<void(std::string_view)>& take) {
  std::ifstream file = open_to_read(path);
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    take({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (file.bad()) throw std::system_error(errno, std::generic_category(), path.string());
}

uLong extend_crc(uLong crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

void require_file(const Path& path) { open_to_read(path); }

std::string read_file(const Path& path) {
  std::string bytes;
  if (std::error_code unknown; is_regular_file(path, unknown)) bytes.reserve(file_size(path));
  for_each_block(path, [&](std::string_view block) { bytes += block; });
  return bytes;
}

std::string checksum(const Path& path) {
  uLong crc = 0;
  for_each_block(path, [&](std::string_view block) { crc = extend_crc(crc, block); });
  return fmt::format("{:08x}", crc);
}

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:08x}", extend_crc(0, bytes));
}

void replace_file(const Path& path, const std::function<void(const Path& temporary)>& write) {
  if (is_directory(path) || !path.has_filename()) {
    throw InputError(path.string(), "this is a folder", "name a file to write");
  }
  if (exists(path) && !is_regular_file(path)) {
    throw InputError(path.string(), "this is a device or a pipe", "name a file to write");
  }
  const Path target = exists(path) ? canonical(path) : absolute(path);  // A link stays one.
  const Staging staging(target.parent_path(), checksum_of(target.filename().string()), path);
  const Path temporary = staging.path() / target.filename();
  write(temporary);
  if (std::error_code unsupported; exists(target)) {
    permissions(temporary, status(target).permissions(), unsupported);
  }
  staging.publish();
}

void write_file(const Path& path, std::string_view bytes) {
  replace_file(path, [&](const Path& temporary) {
    std::ofstream file(temporary, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), path.string());
  });
}

}  // namespace auricle::io
