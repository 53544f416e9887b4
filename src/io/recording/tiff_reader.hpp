#pragma once

#include <tiffio.h>

#include <memory>

#include "io/recording/format.hpp"

namespace auricle::io {

/// What all pages must share.
struct TiffImage {
  std::size_t width;
  std::size_t height;
  std::size_t colours;
  std::size_t bits;
  std::size_t sample_format;

  bool operator==(const TiffImage&) const = default;
  [[nodiscard]] std::size_t bytes() const {
    return value_count({width, height, colours, bits / 8});
  }
};

/// An open file that stands at one of its pages.
class TiffReader {
 public:
  /// A survey maps the file, which spares nine system calls a page. Mapped pixels would count as
  /// memory beside the film.
  enum class Use { kSurvey, kPixels };

  TiffReader(const Path& path, Use use);
  TiffReader(const TiffReader&) = delete;  // The library holds a member's address.
  TiffReader& operator=(const TiffReader&) = delete;

  template <class T>
  [[nodiscard]] T field(ttag_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  [[nodiscard]] bool is_big_endian() const { return TIFFIsBigEndian(get()) != 0; }
  [[nodiscard]] TiffImage image() const;
  /// Where this page's pixels begin, if they lie in the file as in memory. Otherwise 0.
  [[nodiscard]] std::size_t plain_start() const;

  /// Moves to the next page that is no thumbnail, if there is one.
  bool next_page();
  /// Fills `plane` with one colour of this page.
  void read_page(std::size_t colour, char* plane);

 private:
  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  void read_block(std::size_t index, char* bytes, tmsize_t count);

  Path path_;
  bool complained_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace auricle::io
