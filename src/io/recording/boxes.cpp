#include "io/recording/boxes.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/threads.hpp"

namespace auricle::io {
namespace {

constexpr std::size_t kFloatsInCacheLine = 16;

std::size_t fastest_axis(const Shape& extent, const Shape& steps) {
  std::size_t fastest = 0;
  for (std::size_t axis = 1; axis < extent.size(); ++axis) {
    if (extent[fastest] == 1 || (extent[axis] > 1 && steps[axis] < steps[fastest])) fastest = axis;
  }
  return fastest;
}

}  // namespace

std::size_t value_count(const Shape& shape) {
  std::size_t count = 1;
  for (const std::size_t length : shape) {
    if (__builtin_mul_overflow(count, length, &count)) count = SIZE_MAX;
  }
  return count;
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Shape steps_of(const Shape& shape) {
  Shape steps(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), steps.begin(), std::size_t{1}, std::multiplies{});
  return steps;
}

std::size_t ArrayBox::offset(const Shape& steps) const {
  return std::inner_product(origin.begin(), origin.end(), steps.begin(), std::size_t{0});
}

ArrayBoxes::ArrayBoxes(Shape shape, std::size_t values, Shape grain)
    : shape_(std::move(shape)), sides_(std::move(grain)) {
  sides_.resize(shape_.size(), 1);
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const std::size_t grains = std::max<std::size_t>(values / value_count(sides_), 1);
    sides_[axis] = std::max<std::size_t>(std::min(sides_[axis] * grains, shape_[axis]), 1);
    counts_.push_back((shape_[axis] + sides_[axis] - 1) / sides_[axis]);
  }
}

ArrayBox ArrayBoxes::operator[](std::size_t index) const {
  ArrayBox box;
  for (std::size_t axis = 0; axis < shape_.size(); index /= counts_[axis++]) {
    box.origin.push_back(index % counts_[axis] * sides_[axis]);
    box.extent.push_back(std::min(sides_[axis], shape_[axis] - box.origin.back()));
  }
  return box;
}

std::size_t box_values(const Shape& shape, const Shape& steps) {
  constexpr std::size_t kFitsInCache = 1 << 16;
  // Enough to use whole cache lines of the other array, but only a small share of its size.
  const std::size_t for_lines = kFloatsInCacheLine * steps_of(shape)[fastest_axis(shape, steps)];
  return std::max(kFitsInCache, std::min(for_lines, value_count(shape) / 16));
}

template <class T>
void copy_box(Shape extent, const T* from, const Shape& from_steps, T* to, const Shape& to_steps) {
  const std::size_t written = fastest_axis(extent, to_steps);
  const std::size_t read = fastest_axis(extent, from_steps);
  const std::size_t columns = std::exchange(extent[written], 1);
  const std::size_t rows = std::exchange(extent[read], 1);
  const std::size_t from_step = from_steps[written];
  const std::size_t to_step = to_steps[written];
  const std::size_t strip = rows == 1 ? columns : kFloatsInCacheLine;
  const auto copy_plane = [&](std::size_t plane) {
    const T* source = from;
    T* target = to;
    for (std::size_t axis = 0, rest = plane; rest > 0; rest /= extent[axis++]) {
      source += rest % extent[axis] * from_steps[axis];
      target += rest % extent[axis] * to_steps[axis];
    }
    for (std::size_t first = 0; first < columns; first += strip) {
      const std::size_t last = std::min(first + strip, columns);
      for (std::size_t row = 0; row < rows; ++row) {
        const T* const in = source + row * from_steps[read];
        T* const out = target + row * to_steps[read];
        for (std::size_t i = first; i < last; ++i) out[i * to_step] = in[i * from_step];
      }
    }
  };
  parallel_for(value_count(extent), copy_plane);
}

template void copy_box(Shape, const float*, const Shape&, float*, const Shape&);
template void copy_box(Shape, const double*, const Shape&, double*, const Shape&);

}  // namespace auricle::io
