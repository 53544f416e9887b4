#include "io/recording/mat_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace auricle::io {
namespace {

constexpr std::size_t kMatBlock = 1 << 16;
constexpr std::size_t kGreatestDeflateRatio = 1032;

}  // namespace

MatStream::MatStream(const Path& path, std::size_t start, bool big_endian)
    : path_(path), big_endian_(big_endian), file_(bytes_of_file(path, start)) {
  Tag found{next_word(), next_word()};
  file_end_ = start + 8 + found.bytes;
  if (file_end_ > file_size(path)) throw damaged_file(path);
  if (found.type == kMatCompressed) {
    zlib_.reset(new z_stream{}, [](z_stream* stream) {
      inflateEnd(stream);
      delete stream;
    });
    if (inflateInit(zlib_.get()) != Z_OK) throw std::bad_alloc();
    packed_left_ = found.bytes;
    const std::size_t most = kGreatestDeflateRatio * found.bytes;
    position_ = 0;
    found = {next_word(), next_word()};
    if (found.bytes > most) throw damaged_file(path);
  }
  variable_ = found;
  position_ = 0;
}

bool MatStream::unpack(char* bytes, std::size_t count) {
  zlib_->next_out = reinterpret_cast<Bytef*>(bytes);
  zlib_->avail_out = count;
  while (zlib_->avail_out > 0) {
    if (zlib_->avail_in == 0) {
      packed_.resize(std::min(packed_left_, kMatBlock));
      file_(packed_.data(), packed_.size());
      packed_left_ -= packed_.size();
      zlib_->next_in = reinterpret_cast<Bytef*>(packed_.data());
      zlib_->avail_in = packed_.size();
    }
    const int status = inflate(zlib_.get(), Z_NO_FLUSH);
    if (status == Z_STREAM_END) return zlib_->avail_out > 0;
    if (status != Z_OK) throw damaged_file(path_);
  }
  return false;
}

void MatStream::read(char* bytes, std::size_t count) {
  position_ += count;
  if (position_ > variable_.bytes) throw damaged_file(path_);
  if (!zlib_) file_(bytes, count);
  if (zlib_ && unpack(bytes, count)) throw damaged_file(path_);
}

void MatStream::skip_to(std::size_t position) {
  if (position < position_ || position > variable_.bytes) throw damaged_file(path_);
  if (!zlib_ && position - position_ > kMatBlock) {
    file_ = bytes_of_file(path_, file_end_ - variable_.bytes + position);
    position_ = position;
  }
  for (std::string block; position_ < position; read(block.data(), block.size())) {
    block.resize(std::min(position - position_, kMatBlock));
  }
}

void MatStream::verify() {
  for (std::string block(kMatBlock, ' '); zlib_ && !unpack(block.data(), block.size());) {
    if (zlib_->total_out > variable_.bytes + kMatBlock) throw damaged_file(path_);
  }
}

std::uint32_t MatStream::word(const std::string& data, std::size_t index) const {
  if (data.size() < 4 * index + 4) throw damaged_file(path_);
  std::uint32_t value = 0;
  std::memcpy(&value, &data[4 * index], 4);
  return big_endian_ ? __builtin_bswap32(value) : value;
}

std::uint32_t MatStream::next_word() {
  std::string data(4, ' ');
  read(data.data(), 4);
  return word(data, 0);
}

MatStream::Tag MatStream::tag() {
  skip_to((position_ + 7) / 8 * 8);
  const std::uint32_t first = next_word();
  // Up to four bytes of data may share eight with their tag.
  if (first >> 16 != 0) return {first & 0xFFFF, first >> 16};
  return {first, next_word()};
}

std::string MatStream::element() {
  const std::size_t bytes = tag().bytes;
  if (bytes > 64 * kMostArrays) throw damaged_file(path_);
  std::string data(bytes, ' ');
  read(data.data(), bytes);
  return data;
}

}  // namespace auricle::io
