#include <algorithm>
#include <cerrno>

#include "io/field/formats.hpp"

namespace auricle::io {
namespace {

BytePieces spooled_pieces(const Spool& spool, std::size_t bytes) {
  const auto file = std::make_shared<std::ifstream>(spool.path, std::ios::binary);
  file->seekg(static_cast<std::streamoff>(spool.header_bytes));
  return [file, bytes, path = spool.path, block = std::string()]() mutable {
    block.resize(std::min<std::size_t>(bytes, 1 << 19));
    bytes -= block.size();
    if (!file->read(block.data(), std::ssize(block))) {
      throw std::system_error(errno, std::generic_category(), path.string());
    }
    return std::string_view(block);
  };
}

/// The sites' shape, and then the frames if it has any.
Shape spooled_shape(const FieldSet& set, const Spool& spool) {
  Shape shape = site_shape(set.domain);
  if (spool.timed) shape.push_back(spool.frames);
  return shape;
}

/// Gives `write` the parameters, the axes and every spool but `left_out`, and removes those spools.
void copy_field_arrays(const Path& path, const FieldSet& set, decltype(&write_npz) write,
                       const Spool* left_out = nullptr) {
  const auto axes = set.axes();
  std::vector<OutputArray> arrays{{"parameters", set.parameters}};
  for (const auto& [name, values] : axes) arrays.push_back({name, std::span(values)});
  for (const Spool& spool : set.spools) {
    if (&spool == left_out) continue;
    arrays.push_back({spool.name, spooled_pieces(spool, spool.frames * set.frame_bytes()),
                      spooled_shape(set, spool)});
  }
  write(path, arrays);
  for (const Spool& spool : set.spools) {
    if (&spool != left_out) remove(spool.path);
  }
}

}  // namespace

std::string mat_spool_header(const FieldSet& set, const Spool& spool) {
  return mat_opening({spool.name, BytePieces(), spooled_shape(set, spool)});
}

/// The longest spool becomes the file, so the potential is written only once.
void write_mat_fields(const Path& stem, const FieldSet& set) {
  const Spool& longest = *std::ranges::max_element(set.spools, {}, &Spool::frames);
  copy_field_arrays(longest.path, set, append_mat, &longest);
  rename(longest.path, stem.string() + ".mat");
}

void write_npz_fields(const Path& stem, const FieldSet& set) {
  copy_field_arrays(stem.string() + ".npz", set, write_npz);
}

}  // namespace auricle::io
