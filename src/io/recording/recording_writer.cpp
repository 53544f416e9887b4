#include "io/recording/recording_writer.hpp"

#include <deque>

#include "core/ep_units.hpp"
#include "io/recording/output_array.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

struct PlaceColumn {
  std::string name;
  std::string unit;
  std::span<const double> values;
  std::size_t stride;  ///< How many samples in [frame][site] share each value.

  [[nodiscard]] std::size_t index(std::size_t sample) const {
    return sample / stride % values.size();
  }
  [[nodiscard]] double at(std::size_t sample) const { return values[index(sample)]; }
};

/// t, x, y and z.
std::vector<PlaceColumn> place_columns(const Layout& layout) {
  std::vector<PlaceColumn> columns{{"t", layout.time_unit, layout.times, layout.site_count()}};
  for (std::size_t axis = 0, stride = 1; axis < layout.coordinates.size(); ++axis) {
    columns.push_back(
        {std::string(1, "xyz"[axis]), layout.length_unit, layout.coordinates[axis], stride});
    if (layout.is_grid()) stride *= layout.coordinates[axis].size();
  }
  return columns;
}

std::size_t row_count(const Layout& layout) {
  return layout.rows.empty() ? value_count(layout.shape()) : layout.rows.size();
}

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
  if (!layout.potential_unit.empty()) arrays.push_back({"V_unit", layout.potential_unit});
  for (const NamedField& field : fields) {
    arrays.push_back(
        is_long ? OutputArray{field.name, in_rows([&](std::size_t i) { return field.values[i]; })}
                : OutputArray{field.name, pieces_in_layout(field.values, layout), layout.shape()});
  }
  (ending_of(path) == ".mat" ? write_mat : write_npz)(path, arrays);
}

void write_rows(OutputFile& file, const Layout& layout, const std::vector<NamedField>& fields) {
  const std::vector<PlaceColumn> columns = place_columns(layout);
  fmt::memory_buffer text;
  const auto add_title = [&](const std::string& name, const std::string& unit) {
    // Any other unit is the user's own text, which could break the table.
    fmt::format_to(fmt::appender(text), "{}{},", name, is_ep_unit(unit) ? " (" + unit + ")" : "");
  };
  for (const PlaceColumn& column : columns) add_title(column.name, column.unit);
  for (const NamedField& field : fields)
    add_title(field.name, field.name == "V" ? layout.potential_unit : "");
  text[text.size() - 1] = '\n';
  std::vector<std::vector<std::string>> cells(columns.size());  // Each recurs in many rows.
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (const double value : columns[c].values) cells[c].push_back(fmt::format("{},", value));
  }
  for (std::size_t row = 0, rows = row_count(layout); row < rows; ++row) {
    const std::size_t sample = layout.rows.empty() ? row : layout.rows[row];
    for (std::size_t c = 0; c < columns.size(); ++c)
      text.append(cells[c][columns[c].index(sample)]);
    for (const NamedField& field : fields)
      fmt::format_to(fmt::appender(text), "{},", field.values[sample]);
    text[text.size() - 1] = '\n';
    if (text.size() < (1 << 16) && row + 1 < rows) continue;
    file.write(std::string_view(text.data(), text.size()));
    text.clear();
  }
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
  if (ending_of(path) != ".csv") return write_arrays(path, layout, fields);
  replace_file(path, [&](const Path& temporary) {
    OutputFile file(temporary);
    write_rows(file, layout, fields);
    file.close();
  });
}

}  // namespace auricle::io
