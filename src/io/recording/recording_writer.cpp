#include "io/recording/recording_writer.hpp"

#include <deque>

#include "io/recording/output_array.hpp"
#include "io/recording/sample_rows.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// The values along the layout's axes, a part at a time.
BytePieces pieces_in_layout(const std::vector<float>& values, const Layout& layout) {
  const Shape shape = layout.shape();
  const Shape steps = usual_steps(shape, layout.axes, layout.lengths);
  return [&values, steps, boxes = ArrayBoxes(shape, box_values(shape, steps)),
          done = std::size_t{0}, piece = std::vector<float>()]() mutable {
    if (done == boxes.size()) return std::string_view();
    const ArrayBox box = boxes[done++];
    piece.resize(value_count(box.extent));
    copy_box(box.extent, &values[box.offset(steps)], steps, piece.data(), steps_of(box.extent));
    return bytes_of<float>(piece);
  };
}

void write_arrays(const Path& path, const Layout& layout, const std::vector<NamedField>& fields) {
  const std::vector<PlaceColumn> columns = place_columns(layout);
  std::vector<OutputArray> arrays;
  std::deque<std::vector<double>> by_row;
  const auto in_rows = [&](const auto& value_of) {
    std::vector<double>& values = by_row.emplace_back();
    for (const std::size_t sample : layout.rows) values.push_back(value_of(sample));
    return std::span<const double>(values);
  };
  const bool is_long = !layout.rows.empty();
  for (const PlaceColumn& column : columns) {
    arrays.push_back({column.name, is_long ? in_rows([&](std::size_t i) { return column.at(i); })
                                           : column.values});
    if (!column.unit.empty()) arrays.push_back({column.name + "_unit", column.unit});
  }
  // Where lengths tie, a reader could not tell the order.
  const std::string axes = axes_text(layout.axes);
  if (!is_long) arrays.push_back({"V_axes", std::string_view(axes).substr(1, axes.size() - 2)});
  if (!layout.potential_unit.empty()) arrays.push_back({"V_unit", layout.potential_unit});
  for (const NamedField& field : fields) {
    arrays.push_back(
        is_long ? OutputArray{field.name, in_rows([&](std::size_t i) { return field.values[i]; })}
                : OutputArray{field.name, pieces_in_layout(field.values, layout), layout.shape()});
  }
  (ending_of(path) == ".mat" ? write_mat : write_npz)(path, arrays);
}

}  // namespace

void require_writable(const Path& path, const Layout& layout) {
  const std::string ending = ending_of(path);
  if (ending != ".mat" && ending != ".npz" && ending != ".csv") {
    throw InputError(path.string(), "predictions are not written in this format",
                     "end the name in .mat, .npz or .csv");
  }
  if (ending == ".mat" && row_count(layout) * sizeof(float) > kMostMatBytes) {
    throw InputError(path.string(),
                     layout.description() + ", which passes the 2 GB of a MATLAB array",
                     "end the name in .npz");
  }
}

void write_recording(const Path& path, const Layout& layout,
                     const std::vector<NamedField>& fields) {
  require_writable(path, layout);
  (ending_of(path) == ".csv" ? write_sample_rows : write_arrays)(path, layout, fields);
}

}  // namespace auricle::io
