#include "io/zip_archive.hpp"

#include <zip.h>

#include "core/error.hpp"

namespace auricle::io {

ZipArchive::ZipArchive(const Path& path) : source_(path.string()) {
  constexpr std::uint64_t kBestDeflateRatio = 1032;
  require_file(path);
  zip* const opened = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) refuse("it is not a whole zip archive");
  archive_.reset(opened, zip_discard);
  const std::uint64_t file_bytes = file_size(path);
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(opened, 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t stat;
    if (zip_stat_index(opened, index, 0, &stat) != 0) refuse(zip_strerror(opened));
    const std::uint64_t ratio = stat.comp_method == ZIP_CM_STORE ? 1 : kBestDeflateRatio;
    if (stat.comp_size > file_bytes || stat.size > stat.comp_size * ratio) {
      refuse(fmt::format("a part claims {} bytes, more than the file can hold", stat.size));
    }
    members_.push_back({stat.name, stat.size, index});
  }
}

void ZipArchive::refuse(std::string_view cause) const {
  throw InputError(source_, fmt::format("the file is damaged: {}", cause), "save or copy it again");
}

const ZipArchive::Member* ZipArchive::find(const std::string& name) const {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  return index < 0 ? nullptr : &members_[index];
}

ZipArchive::Reader ZipArchive::open(const Member& member) const {
  zip_file_t* const opened = zip_fopen_index(archive_.get(), member.index, 0);
  if (opened == nullptr) refuse(zip_strerror(archive_.get()));
  return [this, file = std::shared_ptr<zip_file_t>(opened, zip_fclose), left = member.size](
             void* buffer, std::size_t size) mutable {
    const auto expect = [&](void* target, std::size_t asked, std::size_t wanted) {
      const zip_int64_t count = zip_fread(file.get(), target, asked);
      if (count < 0) refuse(zip_file_strerror(file.get()));
      if (static_cast<std::size_t>(count) != wanted) refuse("a part is not of its stated size");
    };
    if (size > left) refuse("a part ends early");
    expect(buffer, size, size);
    left -= size;
    // libzip compares the checksum only when it is asked for more than there is.
    if (char beyond = 0; left == 0) expect(&beyond, 1, 0);
  };
}

std::string ZipArchive::read(const Member& member, std::uint64_t most_bytes) const {
  if (member.size > most_bytes) {
    throw InputError(
        source_,
        fmt::format("a part unpacks to {} bytes, and the limit is {}", member.size, most_bytes),
        "split the file");
  }
  // The text grows as bytes arrive, so that a size that lies costs no memory.
  constexpr std::uint64_t kStep = 1 << 20;
  const Reader next = open(member);
  std::string bytes;
  bytes.reserve(member.size);
  while (bytes.size() < member.size) {
    const std::size_t step = std::min(kStep, member.size - bytes.size());
    bytes.resize(bytes.size() + step);
    next(bytes.data() + bytes.size() - step, step);
  }
  return bytes;
}

}  // namespace auricle::io
