#include "io/recording/format.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <fstream>
#include <memory>

namespace auricle::io {

Shape StoredArray::stored_shape() const {
  return last_axis_fastest ? Shape(shape.rbegin(), shape.rend()) : shape;
}

ByteSource bytes_of_file(const Path& path, std::size_t offset) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  file->seekg(static_cast<std::streamoff>(offset));
  return [file, path](char* bytes, std::size_t count) {
    if (!file->read(bytes, static_cast<std::streamsize>(count))) throw damaged_file(path);
  };
}

decltype(StoredArray::read) in_sequence(std::function<ByteSource()> open) {
  return
      [open = std::move(open)](const StoredArray& array, std::size_t values, const TakeBox& take) {
        const ByteSource source = open();
        const ArrayBoxes boxes(array.stored_shape(), values);
        const auto bytes = std::make_unique_for_overwrite<char[]>(values * array.type.size);
        for (std::size_t i = 0; i < boxes.size(); ++i) {
          const ArrayBox box = boxes[i];
          source(bytes.get(), value_count(box.extent) * array.type.size);
          take(box, bytes.get());
        }
      };
}

StoredArray held_vector(std::vector<std::vector<double>> pieces) {
  std::erase_if(pieces, [](const std::vector<double>& piece) { return piece.empty(); });
  StoredArray array{.shape = {0}};
  for (const std::vector<double>& piece : pieces) array.shape[0] += piece.size();
  array.read = [held = std::move(pieces)](const StoredArray&, std::size_t, const TakeBox& take) {
    for (std::size_t first = 0; const std::vector<double>& piece : held) {
      take({{first}, {piece.size()}}, reinterpret_cast<const char*>(piece.data()));
      first += piece.size();
    }
  };
  return array;
}

void require_room(const StoredArray& array, std::size_t bytes, std::string_view where) {
  if (value_count(array.shape) <= bytes / array.type.size) return;
  throw InputError(
      where,
      fmt::format("the header promises {} values, but the file is cut short or damaged",
                  fmt::join(array.shape, " x ")),
      "save or copy it again");
}

std::string text_of_letters(std::string_view bytes, const NumberType& type) {
  if (type.size == 1) return std::string(bytes.substr(0, bytes.find('\0')));
  std::vector<double> letters(bytes.size() / type.size);
  type.convert(std::to_address(bytes.begin()), letters.size(), letters.data());
  icu::UnicodeString wide;
  for (const double letter : letters) {
    const bool is_letter = letter > 0 && letter <= UCHAR_MAX_VALUE;
    if (!is_letter) break;
    wide.append(static_cast<UChar32>(letter));
  }
  std::string text;
  return wide.toUTF8String(text);
}

InputError too_many_arrays(const Path& path) {
  return {path.string(), fmt::format("the file passes the limit of {} arrays", kMostArrays),
          "save the recording in a file of its own"};
}

InputError damaged_file(const Path& path) {
  return {path.string(), "the file is damaged or cut short", "save or copy it again"};
}

}  // namespace auricle::io
