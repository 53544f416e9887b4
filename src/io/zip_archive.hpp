#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "io/files.hpp"

struct zip;

namespace auricle::io {

/// A zip file, open for reading. Any fault in it is an `InputError`.
class ZipArchive {
 public:
  struct Member {
    std::string name;
    /// Unpacked. Reading gives exactly this many bytes, or throws.
    std::uint64_t size = 0;
    std::uint64_t index = 0;
  };
  /// Fills the buffer with a member's next bytes.
  using Reader = std::function<void(void* buffer, std::size_t size)>;

  /// Refuses a member that claims more than its packed bytes can hold.
  explicit ZipArchive(const Path& path);

  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  /// In any letter case. Null if there is none.
  [[nodiscard]] const Member* find(const std::string& name) const;

  /// The checksum is verified as the last byte is read. The archive must outlive the reader.
  [[nodiscard]] Reader open(const Member& member) const;
  /// Refuses a member of more than `most_bytes` without unpacking it.
  [[nodiscard]] std::string read(const Member& member, std::uint64_t most_bytes) const;

 private:
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string source_;
  std::shared_ptr<zip> archive_;
  std::vector<Member> members_;
};

}  // namespace auricle::io
