#include <hdf5.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "io/recording/format.hpp"

// HDF5, and so MATLAB's version 7.3. Nothing outside the file itself is ever opened.
namespace auricle::io {
namespace {

/// Not every build of the library may be called from two threads at once.
std::unique_lock<std::recursive_mutex> enter_hdf5() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

/// Owns an identifier. The library answers calls with one that failed to open by failing too.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Hdf5Id open_hdf5_file(const Path& path) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (file >= 0) return Hdf5Id(file);
  if (H5Fis_hdf5(path.c_str()) <= 0) throw InputError(path.string(), "this is not an HDF5 file");
  throw InputError(path.string(), "the file is damaged, cut short or still being written",
                   "close it in other programs, or copy it again");
}

/// A short text, or a few with commas between them. Empty if it is something else.
std::string hdf5_texts(hid_t type, hid_t space, const std::function<herr_t(void*)>& read) {
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  const std::size_t width = H5Tget_size(type);
  if (H5Tget_class(type) != H5T_STRING || count < 1 || count > 8 || width > 4096) return "";
  std::vector<std::string> texts(count);
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    if (read(static_cast<void*>(pointers.data())) < 0) return "";
    for (hssize_t i = 0; i < count; ++i) {
      if (pointers[i] != nullptr) texts[i] = pointers[i];
      H5free_memory(pointers[i]);
    }
  } else {
    std::string bytes(count * width, '\0');
    if (read(bytes.data()) < 0) return "";
    for (hssize_t i = 0; i < count; ++i)
      texts[i] = text_of_letters(bytes.substr(i * width, width), {'u', 1});
  }
  std::erase(texts, "");
  return fmt::format("{}", fmt::join(texts, ",")).substr(0, kMostTextLetters);
}

std::string hdf5_text(hid_t dataset, const char* name) {
  if (H5Aexists(dataset, name) <= 0) return "";
  const Hdf5Id attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const Hdf5Id type(H5Aget_type(attribute));
  return hdf5_texts(type, Hdf5Id(H5Aget_space(attribute)),
                    [&](void* to) { return H5Aread(attribute, type, to); });
}

double hdf5_number(hid_t dataset, const char* name, double fallback) {
  if (H5Aexists(dataset, name) <= 0) return fallback;
  const Hdf5Id attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  double value = 0;
  const bool single = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) == 1;
  return single && H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0 ? value : fallback;
}

/// The type to read a dataset as. The library converts to it from any order or width of bits.
NumberType hdf5_number_type(hid_t type) {
  const std::size_t size = H5Tget_size(type);
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_FLOAT) return {'f', size > 4 ? 8U : 4U};
  if (kind != H5T_INTEGER && kind != H5T_ENUM) return {'-', size};
  return {H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', size};
}

hid_t hdf5_memory_type(const NumberType& type) {
  if (type.kind == 'f') return H5Tcopy(type.size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
  const hid_t integer = H5Tcopy(H5T_NATIVE_INT64);
  H5Tset_size(integer, type.size);
  H5Tset_sign(integer, type.kind == 'u' ? H5T_SGN_NONE : H5T_SGN_2);
  return integer;
}

/// The shape of the dataset's chunks, with the fastest axis first, if it has any. Refuses a dataset
/// with parts that were never written, which the library would fill in.
Shape written_chunks(hid_t dataset, const StoredArray& array, const Path& path,
                     const std::string& where) {
  const Hdf5Id creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) != H5D_CHUNKED) {
    const std::size_t width = std::max<std::size_t>(H5Tget_size(Hdf5Id(H5Dget_type(dataset))), 1);
    const std::size_t held = std::min<std::size_t>(H5Dget_storage_size(dataset), file_size(path));
    require_room(array, held / width * array.type.size, where);
    return {};
  }
  if (H5Pall_filters_avail(creation) <= 0) {
    throw InputError(where, "it is compressed by a filter that is not installed, such as LZF",
                     "save it with gzip or without compression");
  }
  std::vector<hsize_t> sides(array.shape.size(), 1);
  H5Pget_chunk(creation, static_cast<int>(sides.size()), sides.data());
  Shape chunk(sides.rbegin(), sides.rend());
  hsize_t written = 0;
  if (value_count(chunk) == 0 || value_count(chunk) > kMostArrayValues ||
      H5Dget_num_chunks(dataset, Hdf5Id(H5Dget_space(dataset)), &written) < 0) {
    throw damaged_file(path);
  }
  const std::size_t needed = ArrayBoxes(array.stored_shape(), 1, chunk).size();
  if (written < needed) {
    throw InputError(
        where,
        fmt::format("the header promises {} values, but only {} of their {} chunks were written",
                    fmt::join(array.shape, " x "), written, needed),
        "save the part that was recorded");
  }
  return chunk;
}

void read_dataset(const Path& path, const std::string& name, const StoredArray& array,
                  std::size_t values, const TakeBox& take) {
  const auto lock = enter_hdf5();
  const Hdf5Id file = open_hdf5_file(path);
  const Hdf5Id dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Hdf5Id space(H5Dget_space(dataset));
  const Hdf5Id type(hdf5_memory_type(array.type));
  const ArrayBoxes boxes(array.stored_shape(), values,
                         written_chunks(dataset, array, path, path.string() + ": " + name));
  const auto bytes =
      std::make_unique_for_overwrite<char[]>(value_count(boxes[0].extent) * array.type.size);
  const bool scalar = H5Sget_simple_extent_ndims(space) == 0;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const ArrayBox box = boxes[i];
    const std::vector<hsize_t> origin(box.origin.rbegin(), box.origin.rend());
    const std::vector<hsize_t> extent(box.extent.rbegin(), box.extent.rend());
    const Hdf5Id memory(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
    if ((!scalar && H5Sselect_hyperslab(space, H5S_SELECT_SET, origin.data(), nullptr,
                                        extent.data(), nullptr) < 0) ||
        H5Dread(dataset, type, memory, space, H5P_DEFAULT, bytes.get()) < 0) {
      throw damaged_file(path);
    }
    take(box, bytes.get());
  }
}

Shape hdf5_shape(hid_t dataset) {
  if (hdf5_number(dataset, "MATLAB_empty", 0) != 0) return {0, 0};
  const Hdf5Id space(H5Dget_space(dataset));
  std::vector<hsize_t> lengths(H5S_MAX_RANK);
  const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
  if (rank < 0 || H5Sget_simple_extent_type(space) == H5S_NULL) return {0, 0};
  return {lengths.begin(), lengths.begin() + rank};
}

std::string matlab_text(const StoredArray& array) {
  const std::size_t letters = value_count(array.shape);
  std::string text;
  if (letters == 0 || letters > kMostTextLetters || array.shape.empty()) return text;
  array.read(array, letters, [&](const ArrayBox& box, const char* bytes) {
    text += text_of_letters({bytes, value_count(box.extent) * array.type.size}, array.type);
  });
  return text;
}

void list_dataset(const Path& path, hid_t dataset, const std::string& name,
                  FileContents& contents) {
  const Hdf5Id creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0) {
    contents.unreadable[name] = "stored in other files, which are not opened";
    return;
  }
  const Hdf5Id type(H5Dget_type(dataset));
  const std::string own_text = hdf5_texts(type, Hdf5Id(H5Dget_space(dataset)), [&](void* to) {
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to);
  });
  if (!own_text.empty()) {
    contents.texts[name] = own_text;
    return;
  }
  const std::string matlab_class = hdf5_text(dataset, "MATLAB_class");
  StoredArray array{.shape = hdf5_shape(dataset),
                    .last_axis_fastest = matlab_class.empty(),
                    .type = hdf5_number_type(type),
                    .scale = hdf5_number(dataset, "scale_factor", 1),
                    .offset = hdf5_number(dataset, "add_offset", 0),
                    .read = std::bind_front(read_dataset, path, name)};
  if (!matlab_class.empty()) std::ranges::reverse(array.shape);
  if (!array.type.is_known() || H5Aexists(dataset, "MATLAB_object_decode") > 0) {
    contents.unreadable[name] = "complex, compound, an object or text";
  } else if (matlab_class == "char") {
    contents.texts[name] = matlab_text(array);
  } else {
    contents.arrays[name] = std::move(array);
    for (const auto& [attribute, meaning] : {std::pair{"units", "_unit"},
                                             {"unit", "_unit"},
                                             {"Units", "_unit"},
                                             {"Unit", "_unit"},
                                             {"axes", "_axes"},
                                             {"DIMENSION_LABELS", "_axes"}}) {
      const std::string text = hdf5_text(dataset, attribute);
      if (!text.empty()) contents.texts.emplace(name + meaning, text);
    }
  }
}

}  // namespace

FileContents open_hdf5(const Path& path) {
  const auto lock = enter_hdf5();
  const Hdf5Id file = open_hdf5_file(path);
  using Links = std::map<std::string, H5L_type_t>;
  Links links;
  const auto note = [](hid_t, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    Links& all = *static_cast<Links*>(found);
    if (name[0] != '#') all[name] = link->type;  // MATLAB keeps the insides of cells in "#refs#".
    return all.size() > kMostArrays ? 1 : 0;
  };
  const herr_t status = H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, note, &links);
  if (status != 0) throw status < 0 ? damaged_file(path) : too_many_arrays(path);

  FileContents contents;
  for (const auto& [name, kind] : links) {
    // A soft link too may lead out of the file, and a slash in a damaged name through one.
    const std::string parent = Path(name).parent_path();
    if (kind != H5L_TYPE_HARD ||
        (!parent.empty() && (!links.contains(parent) || contents.unreadable.contains(parent)))) {
      contents.unreadable[name] = "a link, which is not followed";
      continue;
    }
    const Hdf5Id object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
    if (object < 0) throw damaged_file(path);
    if (H5Iget_type(object) == H5I_DATASET) list_dataset(path, object, name, contents);
  }
  return contents;
}

}  // namespace auricle::io
