#pragma once

#include <sys/mman.h>

#include <cstdint>

namespace auricle::io {

/// Reserves room in a vector or string. Large pages save most of the time that it takes to touch
/// new memory.
template <class Container>
void reserve_on_large_pages(Container& values, std::size_t count) {
  constexpr std::size_t kPage = 1 << 21;
  values.reserve(count);
  const std::size_t bytes = count * sizeof(*values.data());
  if (bytes < 2 * kPage) return;
  const std::size_t unaligned = -reinterpret_cast<std::uintptr_t>(values.data()) % kPage;
  madvise(reinterpret_cast<char*>(values.data()) + unaligned, (bytes - unaligned) / kPage * kPage,
          MADV_HUGEPAGE);
}

}  // namespace auricle::io
