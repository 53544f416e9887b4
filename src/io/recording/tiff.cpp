#include <algorithm>
#include <memory>

#include "io/recording/tiff_reader.hpp"
#include "io/recording/tiff_stack.hpp"

// A stack of images. Each channel becomes an array [t, y, x] or [t, z, y, x].
namespace auricle::io {
namespace {

constexpr std::size_t kMostTiffChannels = 64;

NumberType tiff_number_type(const TiffReader& reader, const Path& path) {
  const TiffImage image = reader.image();
  constexpr std::string_view kKinds = "-uif";
  const NumberType type{image.sample_format < kKinds.size() ? kKinds[image.sample_format] : '-',
                        image.bits / 8};
  if (!type.is_known() || image.bits % 8 != 0 ||
      reader.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
    throw InputError(path.string(),
                     fmt::format("pixels of {} bits in this encoding are not read", image.bits),
                     "save the stack in grey, with 8, 16 or 32 bits");
  }
  if (image.width * image.height > kMostRecordedSites) {
    throw InputError(path.string(), fmt::format("{} x {} pixels pass the limit of {}", image.width,
                                                image.height, kMostRecordedSites));
  }
  return type;
}

struct TiffPages {
  std::size_t count = 1;
  /// If not 0, the pixels of all images follow one another from here.
  std::size_t first_byte = 0;
};

TiffPages survey_pages(TiffReader& reader, const Path& path) {
  const TiffImage first = reader.image();
  TiffPages pages{.first_byte = reader.plain_start()};
  for (; reader.next_page(); ++pages.count) {
    if (pages.first_byte > 0 &&
        reader.plain_start() != pages.first_byte + pages.count * first.bytes())
      pages.first_byte = 0;
    if (reader.image() != first) {
      throw InputError(
          path.string(),
          fmt::format("page {} differs from the first in size or type", pages.count + 1),
          "save the frames in a stack of their own");
    }
  }
  return pages;
}

struct TiffChannel {
  Path path;
  TiffStack stack;
  std::size_t channel;
  std::size_t colour;
  std::size_t first_byte;

  void operator()(const StoredArray& array, std::size_t /*values*/, const TakeBox& take) const {
    TiffReader reader(path, TiffReader::Use::kPixels);
    const TiffImage image = reader.image();
    const auto plane = std::make_unique_for_overwrite<char[]>(image.bytes());
    const Shape shape = array.stored_shape();
    const std::size_t slices = stack.counts.at('Z');
    std::map<std::size_t, std::size_t> plane_of_page;
    for (std::size_t i = 0; i < slices * stack.counts.at('T'); ++i) {
      plane_of_page[stack.page(channel, i % slices, i / slices)] = i;
    }
    const ArrayBoxes planes(shape, image.width * image.height);
    std::size_t current = 0;
    ByteSource plain;
    for (const auto& [page, index] : plane_of_page) {
      if (first_byte > 0) {
        if (!plain || page != current)
          plain = bytes_of_file(path, first_byte + page * image.bytes());
        plain(plane.get(), image.bytes());
        current = page + 1;
      } else {
        for (; current < page; ++current) reader.next_page();
        reader.read_page(colour, plane.get());
      }
      take(planes[index], plane.get());
    }
  }
};

}  // namespace

FileContents open_tiff(const Path& path) {
  TiffReader reader(path, TiffReader::Use::kSurvey);
  const TiffImage image = reader.image();
  StoredArray array{.last_axis_fastest = true, .type = tiff_number_type(reader, path)};
  const auto compression = reader.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    throw InputError(path.string(), fmt::format("compression {} is not read", compression),
                     "save the stack without compression");
  }
  const char* const text = reader.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  const std::string description = text == nullptr ? "" : text;
  const std::vector<double> resolution{reader.field<float>(TIFFTAG_XRESOLUTION),
                                       reader.field<float>(TIFFTAG_YRESOLUTION)};
  const auto [pages, first_byte] = survey_pages(reader, path);
  const TiffStack stack = describe_stack(description, pages, resolution, path);

  // Past 4 GB, ImageJ writes one page and then only the pixels of the others.
  const bool pageless = stack.imagej && pages == 1 && first_byte > 0;
  const bool packed = compression != COMPRESSION_NONE;
  const std::size_t fitting =
      packed ? pages : file_size(path) / std::max<std::size_t>(image.bytes(), 1);
  if (stack.pages() > fitting || (!pageless && stack.pages() != pages)) {
    throw InputError(path.string(),
                     fmt::format("the header promises {} images, but the file holds {}",
                                 stack.pages(), pageless ? fitting : std::min(pages, fitting)),
                     "if it was cut short or is one of several, save it again as one stack");
  }
  const std::size_t channels = stack.counts.at('C') * image.colours;
  if (channels > kMostTiffChannels) {
    throw InputError(path.string(),
                     fmt::format("{} channels pass the limit of {}", channels, kMostTiffChannels));
  }

  const bool volume = stack.counts.at('Z') > 1;
  array.shape = {stack.counts.at('T'), image.height, image.width};
  if (volume) array.shape.insert(array.shape.begin() + 1, stack.counts.at('Z'));
  array.type.big_endian = first_byte > 0 && reader.is_big_endian();
  array.scale = stack.scale;
  array.offset = stack.offset;
  FileContents contents{.pixel = stack.pixel, .frame = stack.frame};
  for (std::size_t c = 0; c < channels; ++c) {
    const std::string name = channels == 1 ? "V" : fmt::format("channel{}", c + 1);
    array.read = TiffChannel{path, stack, c / image.colours, c % image.colours, first_byte};
    contents.arrays[name] = array;
    contents.texts[name + "_axes"] = volume ? "t,z,y,x" : "t,y,x";
  }
  return contents;
}

}  // namespace auricle::io
