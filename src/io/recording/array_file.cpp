#include "io/recording/array_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/large_pages.hpp"
#include "io/text.hpp"
#include "pinn/signal/traces.hpp"

namespace auricle::io {
namespace {

constexpr std::size_t kValuesInBox = 1 << 16;

struct ArrayFormat {
  std::string_view name;
  std::string_view endings;  ///< Each is followed by a space.
  FileContents (*open)(const Path& path);
};

constexpr std::array kArrayFormats{
    ArrayFormat{"MATLAB", ".mat ", open_mat},
    ArrayFormat{"NumPy", ".npy ", open_npy},
    ArrayFormat{"NumPy", ".npz ", open_npz},
    ArrayFormat{"HDF5", ".h5 .hdf5 .hdf .he5 ", open_hdf5},
    ArrayFormat{"TIFF", ".tif .tiff .btf .tf8 ", open_tiff},
    ArrayFormat{"openCARP", ".igb ", open_igb},
    ArrayFormat{"table", ".csv .tsv .txt ", open_columns},
};

const ArrayFormat* find_array_format(const Path& path) {
  const std::string ending = ending_of(path) + ' ';
  const auto* const found = std::ranges::find_if(kArrayFormats, [&](const ArrayFormat& format) {
    return ending.size() > 1 && format.endings.find(ending) != std::string_view::npos;
  });
  return found == kArrayFormats.end() ? nullptr : found;
}

/// Whether a box's values lie side by side, in its own order, in an array with these steps.
bool is_one_run(const Shape& extent, const Shape& steps) {
  const Shape own = steps_of(extent);
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    if (extent[axis] > 1 && own[axis] != steps[axis]) return false;
  }
  return true;
}

template <class T>
void convert_box(const StoredArray& array, const char* bytes, std::size_t count, T* values) {
  array.type.convert(bytes, count, values);
  if (array.scale == 1 && array.offset == 0) return;
  for (std::size_t i = 0; i < count; ++i) values[i] = values[i] * array.scale + array.offset;
}

void widen_range(std::pair<float, float>& range, std::span<const float> values) {
  const auto [low, high] = pinn::sample_range(values);
  range = {std::fmin(range.first, low), std::fmax(range.second, high)};
}

}  // namespace

std::string_view array_format_of(const Path& path) {
  const ArrayFormat* const format = find_array_format(path);
  return format == nullptr ? "" : format->name;
}

ArrayFile::ArrayFile(const Path& path) : path_(path) {
  require_file(path);
  const ArrayFormat* const format = find_array_format(path);
  contents_ = format == nullptr ? open_mat(path) : format->open(path);
  for (auto& [name, array] : contents_.arrays) {
    if (array.shape.empty()) array.shape = {1, 1};
  }
}

const Shape& ArrayFile::shape(const std::string& name) const {
  if (has(name)) return contents_.arrays.at(name).shape;
  if (contents_.unreadable.contains(name)) {
    throw InputError(where(name), "this is " + contents_.unreadable.at(name),
                     "it must be an array of real numbers in this file");
  }
  throw lacks(name);
}

InputError ArrayFile::lacks(const std::string& name, std::string_view remedy) const {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> names;
  for (const auto& [other, array] : contents_.arrays) {
    if (names.size() <= kMostListed)
      names.push_back(names.size() < kMostListed ? excerpt(other) : "...");
  }
  const bool may_be_wide =
      array_format_of(path_) == "table" && !has("x") && (name == "V" || name == "x");
  return {path_.string(),
          fmt::format("there is no numeric array '{}'; the file has [{}]", name,
                      fmt::join(names, ", ")),
          may_be_wide
              ? fmt::format("name it with --variables {}=NAME. A column for each site is not "
                            "read: give a row for each sample, under a header such as t,x,y,V",
                            name)
              : std::string(remedy)};
}

std::string ArrayFile::text(const std::string& name) const {
  if (contents_.texts.contains(name)) return contents_.texts.at(name);
  // Such as MATLAB's "ms" in double quotes. To pass over it would be to guess.
  return contents_.unreadable.contains(name) ? "(not plain text)" : "";
}

std::string ArrayFile::unit(const std::string& name) const {
  const std::string stated = text(name + "_unit");
  return stated.empty() ? text(name + "_units") : stated;
}

std::string ArrayFile::axes(const std::string& name) const { return text(name + "_axes"); }

const StoredArray& ArrayFile::within_limit(const std::string& name) const {
  if (value_count(shape(name)) <= kMostArrayValues) return contents_.arrays.at(name);
  throw InputError(where(name), fmt::format("{} values pass the limit of {}",
                                            fmt::join(shape(name), " x "), kMostArrayValues));
}

std::pair<float, float> ArrayFile::range(const std::string& name) const {
  if (ranges_.contains(name)) return ranges_.at(name);
  const StoredArray& array = within_limit(name);
  std::pair<float, float> found{NAN, NAN};
  if (value_count(array.shape) == 0) return found;
  std::vector<float> piece;
  array.read(array, kValuesInBox, [&](const ArrayBox& box, const char* bytes) {
    piece.resize(value_count(box.extent));
    convert_box(array, bytes, piece.size(), piece.data());
    widen_range(found, piece);
  });
  return found;
}

template <class T>
std::vector<T> ArrayFile::read(const std::string& name, Shape steps) const {
  const StoredArray& array = within_limit(name);
  const std::size_t count = value_count(array.shape);
  if (count == 0) return {};
  if (steps.empty()) steps = steps_of(array.shape);
  if (array.last_axis_fastest) std::ranges::reverse(steps);

  // Only unpacking shows whether a small file really holds so much, so do that before allocating.
  constexpr std::size_t kTrustedValues = 1 << 24;
  if (count > std::max<std::size_t>(kTrustedValues, 4 * file_size(path_))) {
    array.read(array, kValuesInBox, [](const ArrayBox&, const char*) {});
  }

  std::vector<T> values;
  reserve_on_large_pages(values, count);
  std::vector<T> piece;
  std::pair<float, float> found{NAN, NAN};
  const auto take = [&](const ArrayBox& box, const char* bytes) {
    const std::size_t first = box.offset(steps);
    const std::size_t size = value_count(box.extent);
    const bool in_place = is_one_run(box.extent, steps);
    // Growing step by step clears each part while it is in the cache anyway.
    values.resize(in_place ? std::max(values.size(), first + size) : count);
    if (!in_place) piece.resize(size);
    T* const converted = in_place ? &values[first] : piece.data();
    convert_box(array, bytes, size, converted);
    if constexpr (std::is_same_v<T, float>) widen_range(found, {converted, size});
    if (!in_place) copy_box(box.extent, converted, steps_of(box.extent), &values[first], steps);
  };
  array.read(array, box_values(array.stored_shape(), steps), take);
  if constexpr (std::is_same_v<T, float>) ranges_[name] = found;
  return values;
}

template std::vector<float> ArrayFile::read(const std::string&, Shape) const;
template std::vector<double> ArrayFile::read(const std::string&, Shape) const;

std::string ArrayFile::where(const std::string& name) const {
  return fmt::format("{}: {}", path_.string(), name);
}

}  // namespace auricle::io
