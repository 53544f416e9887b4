#include "io/field/formats.hpp"

namespace auricle::io {
namespace {

void write_field_arrays(const Path& path, const FieldSet& set, decltype(&write_mat) write) {
  const auto axes = set.axes();
  std::vector<OutputArray> arrays{{"parameters", set.parameters}};
  for (const auto& [name, values] : axes) arrays.push_back({name, std::span(values)});
  for (const SpooledField& field : set.fields) {
    const Shape shape = set.shape_of(field);
    arrays.push_back({field.name, field.pieces(0, value_count(shape) * sizeof(float)), shape});
  }
  write(path, arrays);
  for (const SpooledField& field : set.fields) remove(field.spool);
}

}  // namespace

void write_mat_fields(const Path& stem, const FieldSet& set) {
  write_field_arrays(stem.string() + ".mat", set, write_mat);
}

void write_npz_fields(const Path& stem, const FieldSet& set) {
  write_field_arrays(stem.string() + ".npz", set, write_npz);
}

}  // namespace auricle::io
