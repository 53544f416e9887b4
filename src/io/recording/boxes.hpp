#pragma once

#include <cstddef>
#include <vector>

// Cutting an array into pieces, so that it is never held twice.
namespace auricle::io {

/// One number for each axis of an array.
using Shape = std::vector<std::size_t>;

/// The product of the lengths, or the largest `size_t` if it is greater.
[[nodiscard]] std::size_t value_count(const Shape& shape);

/// MATLAB adds and drops lengths of 1 freely, so they say nothing.
[[nodiscard]] Shape without_ones(Shape shape);

/// The distance between neighbours along each axis, when the first is the fastest.
[[nodiscard]] Shape steps_of(const Shape& shape);

/// A part of an array. Its axes are in the order of storage, the fastest first.
struct ArrayBox {
  Shape origin;
  Shape extent;

  [[nodiscard]] std::size_t offset(const Shape& steps) const;
};

/// Boxes of about `values` values that cover an array. Their sides are multiples of `grain`.
/// Without a grain they follow one another in storage.
class ArrayBoxes {
 public:
  ArrayBoxes(Shape shape, std::size_t values, Shape grain = {});

  [[nodiscard]] std::size_t size() const { return value_count(counts_); }
  [[nodiscard]] ArrayBox operator[](std::size_t index) const;

 private:
  Shape shape_;
  Shape sides_;
  Shape counts_;
};

/// How many values a box should have that is copied to or from an array with these `steps`.
[[nodiscard]] std::size_t box_values(const Shape& shape, const Shape& steps);

/// Copies a box of floats or doubles between two arrays that order their axes differently.
template <class T>
void copy_box(Shape extent, const T* from, const Shape& from_steps, T* to, const Shape& to_steps);

}  // namespace auricle::io
