#include <algorithm>

#include "io/recording/mat_stream.hpp"
#include "io/recording/output_array.hpp"

namespace auricle::io {
namespace {

std::string mat_words(const std::vector<std::uint32_t>& words) {
  return std::string(bytes_of(std::span(words)));
}

std::string mat_tag(MatElement type, std::size_t bytes) {
  return mat_words({type, static_cast<std::uint32_t>(bytes)});
}

std::string mat_padding(std::size_t bytes) { return std::string(-bytes % 8, '\0'); }

std::string mat_element(MatElement type, const std::string& data) {
  return mat_tag(type, data.size()) + data + mat_padding(data.size());
}

/// All of a variable that comes before its `bytes` of data.
std::string mat_head(const std::string& name, MatClass kind, Shape shape, MatElement type,
                     std::size_t bytes) {
  if (shape.size() == 1) shape.push_back(1);
  const std::string head = mat_element(kMatUint32, mat_words({kind, 0})) +
                           mat_element(kMatInt32, mat_words({shape.begin(), shape.end()})) +
                           mat_element(kMatInt8, name) + mat_tag(type, bytes);
  return mat_tag(kMatMatrix, head.size() + bytes + mat_padding(bytes).size()) + head;
}

void append_mat_text(OutputFile& file, const std::string& name, std::string_view text) {
  const std::size_t letters =
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
  file.write(mat_head(name, kMatCharClass, {1, letters}, kMatUtf8, text.size()));
  file.write(text);
  file.write(mat_padding(text.size()));
}

std::string mat_array_head(const OutputArray& array) {
  const bool single = array.type().size == 4;
  return mat_head(array.name, single ? kMatSingleClass : kMatDoubleClass, array.lengths(),
                  single ? kMatSingle : kMatDouble, array.bytes());
}

std::string mat_file_header() {
  return fmt::format("{:{}}", "MATLAB 5.0 MAT-file, by Auricle", kMatHeaderBytes - 4)
      .append("\0\1IM", 4);
}

/// Appends `start` and then the arrays.
void extend_mat(const Path& path, std::string_view start, std::span<const OutputArray> arrays) {
  OutputFile file(path, std::ios::app);
  file.write(start);
  for (const OutputArray& array : arrays) {
    if (array.is_text()) {
      append_mat_text(file, array.name, std::get<std::string_view>(array.values));
    } else {
      file.write(mat_array_head(array));
      file.write(array.pieces());
      file.write(mat_padding(array.bytes()));
    }
  }
  file.close();
}

}  // namespace

void write_mat(const Path& path, std::span<const OutputArray> arrays) {
  replace_file(path,
               [&](const Path& temporary) { extend_mat(temporary, mat_file_header(), arrays); });
}

std::string mat_opening(const OutputArray& first) {
  return mat_file_header() + mat_array_head(first);
}

void append_mat(const Path& path, std::span<const OutputArray> arrays) {
  extend_mat(path, mat_padding(file_size(path)), arrays);
}

}  // namespace auricle::io
