#include <algorithm>
#include <memory>
#include <sstream>

#include "io/recording/format.hpp"
#include "io/zip_archive.hpp"

// NumPy's .npy, and .npz, which is a zip archive of them. Pickled objects are never unpickled.
namespace auricle::io {
namespace {

constexpr std::size_t kMostNpyHeaderBytes = 1 << 16;
constexpr std::size_t kMostNpyAxes = 64;

/// A Python dictionary such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }.
class NpyHeader {
 public:
  NpyHeader(const ByteSource& source, std::string where) : where_(std::move(where)) {
    const auto next = [&](std::size_t count) {
      std::string bytes(count, ' ');
      source(bytes.data(), count);
      bytes_ += count;
      return bytes;
    };
    const std::string start = next(8);
    if (!start.starts_with("\x93NUMPY") || start[6] < 1 || start[6] > 3) refuse();
    const NumberType length_type{'u', start[6] == 1 ? 2U : 4U};
    double length = 0;
    length_type.convert(next(length_type.size).data(), 1, &length);
    if (length > kMostNpyHeaderBytes) refuse();
    text_ = next(static_cast<std::size_t>(length));
    std::erase(text_, ' ');
    std::ranges::replace(text_, '"', '\'');
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// The kind is NumPy's own letter, so the type may be no number.
  [[nodiscard]] NumberType type() const {
    char quote = 0;
    char order = 0;
    NumberType type;
    if (!(entry("descr") >> quote >> order >> type.kind >> type.size) || quote != '\'')
      return {'-'};
    if (type.kind == 'b') type.kind = 'u';
    type.big_endian = order == '>';
    return type;
  }

  [[nodiscard]] bool is_fortran_order() const {
    const int first = entry("fortran_order").get();
    if (first != 'T' && first != 'F') refuse();
    return first == 'T';
  }

  [[nodiscard]] Shape shape() const {
    std::istringstream rest = entry("shape");
    if (rest.get() != '(') refuse();
    Shape shape;
    while (rest.peek() != ')') {
      if (shape.size() == kMostNpyAxes || rest.peek() == '-' || !(rest >> shape.emplace_back()))
        refuse();
      if (rest.peek() == 'L') rest.get();  // Python 2 wrote this.
      if (rest.peek() == ',') rest.get();
    }
    return shape;
  }

 private:
  [[nodiscard]] std::istringstream entry(const std::string& key) const {
    const std::size_t at = text_.find("'" + key + "':");
    if (at == std::string::npos) refuse();
    return std::istringstream(text_.substr(at + key.size() + 3));
  }

  [[noreturn]] void refuse() const {
    throw InputError(where_, "this is not a NumPy array, or its header is damaged");
  }

  std::string where_;
  std::string text_;
  std::size_t bytes_ = 0;
};

/// `open` gives the `size` bytes of one .npy file.
void list_npy(const std::function<ByteSource()>& open, std::size_t size, const Path& path,
              const std::string& name, FileContents& contents) {
  const std::string where = path.string() + ": " + name;
  const ByteSource source = open();
  const NpyHeader header(source, where);
  StoredArray array{header.shape(), !header.is_fortran_order(), header.type()};
  const NumberType& type = array.type;
  if ((type.kind == 'U' || type.kind == 'S') && value_count(array.shape) == 1 &&
      type.size <= kMostTextLetters) {
    const NumberType letter{'u', type.kind == 'U' ? 4U : 1U, type.big_endian};
    std::string bytes(type.size * letter.size, ' ');
    source(bytes.data(), bytes.size());
    contents.texts[name] = text_of_letters(bytes, letter);
  } else if (!type.is_known()) {
    contents.unreadable[name] = "complex, structured, pickled objects or text";
  } else {
    require_room(array, size - header.bytes(), where);
    if (value_count(array.shape) * type.size != size - header.bytes()) {
      throw InputError(where, "there is more in the file than its header describes",
                       "save one array, once");
    }
    array.read = in_sequence([open, where] {
      ByteSource values = open();
      const NpyHeader skipped(values, where);
      return values;
    });
    contents.arrays[name] = std::move(array);
  }
}

}  // namespace

FileContents open_npy(const Path& path) {
  FileContents contents;
  list_npy([path] { return bytes_of_file(path, 0); }, file_size(path), path, "V", contents);
  return contents;
}

FileContents open_npz(const Path& path) {
  const auto archive = std::make_shared<const ZipArchive>(path);
  if (archive->members().size() > kMostArrays) throw too_many_arrays(path);
  FileContents contents;
  for (const ZipArchive::Member& member : archive->members()) {
    if (!member.name.ends_with(".npy")) continue;
    list_npy([archive, member] { return archive->open(member); }, member.size, path,
             member.name.substr(0, member.name.size() - 4), contents);
  }
  return contents;
}

}  // namespace auricle::io
