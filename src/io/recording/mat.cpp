#include <array>

#include "io/recording/mat_stream.hpp"

// MATLAB's version 5 format, which is also that of `save -v6` and `-v7`. It is read here because
// matio holds an array whole in its stored type, or unpacks it from its start for every piece.
namespace auricle::io {
namespace {

constexpr std::uint32_t kMatComplexFlag = 0x800;
constexpr int kDeepestMatStruct = 8;
constexpr std::size_t kMostMatAxes = 32;

/// MATLAB stores numbers in the smallest type that holds them, whatever their class.
NumberType mat_number_type(std::uint32_t element, bool big_endian) {
  constexpr std::string_view kKinds = "-iuiuiuf-f--iu--uuu";
  constexpr std::array kSizes{0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8, 0, 0, 1, 2, 4};
  if (element >= kSizes.size()) element = 0;
  return {kKinds[element], static_cast<std::size_t>(kSizes[element]), big_endian};
}

/// Lists one variable, and the fields if it is a struct.
class MatLister {
 public:
  MatLister(const Path& path, std::size_t start, bool big_endian, FileContents& contents)
      : path_(path),
        start_(start),
        big_endian_(big_endian),
        stream_(path, start, big_endian),
        contents_(contents) {}

  /// Returns where the next variable begins.
  std::size_t list() {
    if (stream_.variable().type != kMatMatrix) throw damaged_file(path_);
    if (stream_.variable().bytes > 0) list_matrix("", 0);
    return stream_.file_end();
  }

 private:
  void list_matrix(std::string name, int depth) {
    const std::uint32_t flags = stream_.word(stream_.element(), 0);
    const std::uint32_t kind = flags & 0xFF;
    const Shape shape = kind == kMatOpaqueClass ? Shape{} : read_shape();
    name += stream_.element();
    if (name.empty()) return;  // MATLAB's own store for objects.
    if (kind == kMatStructClass && value_count(shape) == 1 && depth < kDeepestMatStruct) {
      list_fields(name, depth);
    } else if (kind == kMatCharClass && value_count(shape) <= kMostTextLetters) {
      contents_.texts[name] = read_text();
    } else if (kind < kMatDoubleClass || kind > kMatUint64Class) {
      contents_.unreadable[name] = "a cell array, struct array, table, text or sparse matrix";
    } else if ((flags & kMatComplexFlag) != 0) {
      contents_.unreadable[name] = "complex";
    } else {
      contents_.arrays[name] = numeric_array(name, shape);
    }
  }

  Shape read_shape() {
    const std::string data = stream_.element();
    if (data.size() > 4 * kMostMatAxes) throw damaged_file(path_);
    Shape shape(data.size() / 4);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = stream_.word(data, axis);
    return shape;
  }

  void list_fields(const std::string& parent, int depth) {
    const std::size_t width = stream_.word(stream_.element(), 0);
    const std::string names = stream_.element();
    if (width > 256) throw damaged_file(path_);
    for (std::size_t at = 0; width > 0 && at < names.size(); at += width) {
      if (++fields_ > kMostArrays) throw too_many_arrays(path_);
      const std::size_t bytes = stream_.tag().bytes;
      const std::size_t end = stream_.position() + bytes;
      const std::string field = names.substr(at, width);
      if (bytes > 0) list_matrix(parent + '/' + field.substr(0, field.find('\0')), depth + 1);
      if (at + width < names.size()) stream_.skip_to(end);
    }
  }

  std::string read_text() {
    const auto [element, bytes] = stream_.tag();
    const NumberType type = mat_number_type(element, big_endian_);
    if (!type.is_known() || bytes > 4 * kMostTextLetters) return "";
    std::string data(bytes, ' ');
    stream_.read(data.data(), bytes);
    return text_of_letters(data, type);
  }

  StoredArray numeric_array(const std::string& name, const Shape& shape) {
    if (value_count(shape) == 0) return {.shape = shape};
    const auto [element, bytes] = stream_.tag();
    StoredArray array{.shape = shape, .type = mat_number_type(element, big_endian_)};
    const std::size_t first = stream_.position();
    if (!array.type.is_known() || first + bytes > stream_.variable().bytes)
      throw damaged_file(path_);
    require_room(array, bytes, path_.string() + ": " + name);
    if (value_count(shape) * array.type.size != bytes) throw damaged_file(path_);
    array.read =
        in_sequence([path = path_, start = start_, big = big_endian_, first, end = first + bytes] {
          const auto stream = std::make_shared<MatStream>(path, start, big);
          stream->skip_to(first);
          return [stream, end](char* to, std::size_t count) {
            stream->read(to, count);
            if (stream->position() == end) stream->verify();
          };
        });
    return array;
  }

  Path path_;
  std::size_t start_;
  bool big_endian_;
  MatStream stream_;
  FileContents& contents_;
  std::size_t fields_ = 0;
};

}  // namespace

FileContents open_mat(const Path& path) {
  const std::size_t size = file_size(path);
  std::string header(kMatHeaderBytes, ' ');
  if (size >= header.size()) bytes_of_file(path, 0)(header.data(), header.size());
  using namespace std::string_view_literals;
  if (header.ends_with("\0\2IM"sv) || header.ends_with("\2\0MI"sv)) return open_hdf5(path);
  if (!header.ends_with("\0\1IM"sv) && !header.ends_with("\1\0MI"sv)) {
    throw InputError(path.string(), "this is not a MATLAB .mat file of version 5 or later",
                     "give .mat, .npy, .npz, .h5, .tif, .igb or .csv, with that ending");
  }
  FileContents contents;
  for (std::size_t start = kMatHeaderBytes, count = 0; start + 8 <= size; ++count) {
    if (std::max(count, contents.arrays.size()) > kMostArrays) throw too_many_arrays(path);
    start = MatLister(path, start, header.back() == 'I', contents).list();
  }
  return contents;
}

}  // namespace auricle::io
