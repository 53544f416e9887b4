#include <fmt/format.h>
#include <unicode/unistr.h>
#include <zip.h>

#include <deque>
#include <memory>

#include "io/recording/output_array.hpp"

namespace auricle::io {
namespace {

std::string npy_header(std::string_view type, const Shape& shape) {
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': True, 'shape': ({}{})}}", type,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(-(text.size() + 11) % 64, ' ').push_back('\n');
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

/// One .npy file, which libzip pulls from as it closes the archive.
class NpySource {
 public:
  explicit NpySource(const OutputArray& array) {
    if (array.is_text()) {
      const auto text = icu::UnicodeString::fromUTF8(std::get<std::string_view>(array.values));
      std::vector<UChar32> letters(text.countChar32());
      UErrorCode status = U_ZERO_ERROR;
      text.toUTF32(letters.data(), static_cast<int>(letters.size()), status);
      start_ =
          npy_header(fmt::format("<U{}", letters.size()), {}).append(bytes_of<UChar32>(letters));
    } else {
      start_ = npy_header(fmt::format("<f{}", array.type().size), array.lengths());
      next_ = array.pieces();
    }
    piece_ = start_;
    size_ = start_.size() + (array.is_text() ? 0 : array.bytes());
  }

  static zip_int64_t answer(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    NpySource& source = *static_cast<NpySource*>(self);
    switch (command) {
      case ZIP_SOURCE_READ:
        return source.read(static_cast<char*>(data), length);
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = source.size_;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_ERROR:
        static_cast<int*>(data)[0] = ZIP_ER_READ;
        static_cast<int*>(data)[1] = EIO;
        return 2 * sizeof(int);
      default:
        return 0;
    }
  }

 private:
  zip_int64_t read(char* data, std::size_t length) try {
    if (piece_.empty() && next_) piece_ = next_();
    const std::size_t copied = piece_.copy(data, length);
    piece_.remove_prefix(copied);
    return static_cast<zip_int64_t>(copied);
  } catch (const std::exception&) {
    return -1;  // It must not pass through C.
  }

  std::string start_;
  BytePieces next_;
  std::string_view piece_;
  std::size_t size_ = 0;
};

}  // namespace

void write_npz(const Path& path, std::span<const OutputArray> arrays) {
  replace_file(path, [&](const Path& temporary) {
    std::deque<NpySource> sources;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip(
        zip_open(temporary.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
    if (!zip) throw std::runtime_error(path.string() + ": cannot create");
    const auto check = [&](zip_int64_t status) {
      if (status < 0) throw std::runtime_error(path.string() + ": " + zip_strerror(zip.get()));
    };
    for (const OutputArray& array : arrays) {
      zip_source_t* const source =
          zip_source_function(zip.get(), NpySource::answer, &sources.emplace_back(array));
      const zip_int64_t index = zip_file_add(zip.get(), (array.name + ".npy").c_str(), source, 0);
      check(index);
      check(zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0));
      constexpr zip_uint16_t kFirstDay = 0x21;
      check(zip_file_set_dostime(zip.get(), index, 0, kFirstDay, 0));
    }
    check(zip_close(zip.get()));
    std::ignore = zip.release();
  });
}

}  // namespace auricle::io
