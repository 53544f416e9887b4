#include "io/recording/tiff_reader.hpp"

#include <algorithm>
#include <cstring>

namespace auricle::io {

TiffReader::TiffReader(const Path& path, Use use) : path_(path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  const auto note = [](TIFF*, void* flag, const char*, const char*, va_list) {
    if (flag != nullptr) *static_cast<bool*>(flag) = true;
    return 1;
  };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, &complained_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 1 << 30);
  tiff_.reset(TIFFOpenExt(path.c_str(), use == Use::kSurvey ? "r" : "rm", options.get()));
  if (!tiff_)
    throw InputError(path.string(), "this is not a TIFF file, or it is damaged or cut short");
}

TiffImage TiffReader::image() const {
  return {field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
          field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
          field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)};
}

std::size_t TiffReader::plain_start() const {
  if (field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(get()) != 0 ||
      field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB || image().colours != 1) {
    return 0;
  }
  const std::size_t start = TIFFGetStrileOffset(get(), 0);
  const std::size_t strip_bytes = TIFFStripSize64(get());
  for (std::uint32_t strip = 1, strips = TIFFNumberOfStrips(get()); strip < strips; ++strip) {
    if (TIFFGetStrileOffset(get(), strip) != start + strip * strip_bytes) return 0;
  }
  return start;
}

bool TiffReader::next_page() {
  while (TIFFLastDirectory(get()) == 0) {
    if (TIFFReadDirectory(get()) == 0) throw damaged_file(path_);
    if ((field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) return true;
  }
  return false;
}

void TiffReader::read_page(std::size_t colour, char* plane) {
  const TiffImage page = image();
  const bool tiled = TIFFIsTiled(get()) != 0;
  const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::size_t width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
  const std::size_t height =
      tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
            : std::min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), page.height);
  if (width * height == 0 || width * height > kMostRecordedSites) throw damaged_file(path_);
  const std::size_t size = page.bits / 8;
  const std::size_t pixel = planar ? size : size * page.colours;
  const auto block = std::make_unique_for_overwrite<char[]>(width * height * pixel);
  const ArrayBoxes blocks({page.width, page.height}, 1, {width, height});
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const auto [origin, extent] = blocks[b];
    read_block(b + (planar ? colour * blocks.size() : 0), block.get(),
               width * (tiled ? height : extent[1]) * pixel);
    for (std::size_t row = 0; row < extent[1]; ++row) {
      const char* const from = &block[row * width * pixel + (planar ? 0 : colour * size)];
      char* const to = plane + ((origin[1] + row) * page.width + origin[0]) * size;
      const std::size_t run = pixel == size ? extent[0] : 1;
      for (std::size_t x = 0; x < extent[0]; x += run)
        std::memcpy(to + x * size, from + x * pixel, run * size);
    }
  }
}

void TiffReader::read_block(std::size_t index, char* bytes, tmsize_t count) {
  const auto read = TIFFIsTiled(get()) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  complained_ = TIFFGetStrileOffset(get(), index) == 0;
  if (read(get(), index, bytes, count) != count || complained_) throw damaged_file(path_);
}

}  // namespace auricle::io
