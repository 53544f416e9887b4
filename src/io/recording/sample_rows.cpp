#include "io/recording/sample_rows.hpp"

#include <fmt/compile.h>

#include <array>
#include <cstring>

#include "core/ep_units.hpp"
#include "core/threads.hpp"
#include "io/output_file.hpp"

namespace auricle::io {
namespace {

std::string header_row(const Layout& layout, const std::vector<NamedField>& fields) {
  std::string text;
  const auto add_title = [&](const std::string& name, const std::string& unit) {
    // Any other unit is the user's own text, which could break the table.
    text += fmt::format("{}{},", name, is_ep_unit(unit) ? " (" + unit + ")" : "");
  };
  for (const PlaceColumn& column : place_columns(layout)) add_title(column.name, column.unit);
  for (const NamedField& field : fields)
    add_title(field.name, field.name == "V" ? layout.potential_unit : "");
  text.back() = '\n';
  return text;
}

/// Turns samples into rows of text. A time or coordinate recurs in many, and is spelt only once.
class RowSpeller {
 public:
  RowSpeller(const Layout& layout, const std::vector<NamedField>& fields)
      : rows_(layout.rows), fields_(fields), columns_(place_columns(layout)) {
    for (const PlaceColumn& column : columns_) {
      std::vector<Cell>& cells = cells_.emplace_back(column.values.size());
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i].size = spell(column.values[i], cells[i].text.data()) - cells[i].text.data();
    }
  }

  /// The rows from `first` up to `last`, which last as long as `room`.
  std::string_view spell_rows(std::size_t first, std::size_t last, std::string& room) const {
    room.resize((last - first) * (columns_.size() + fields_.size()) * sizeof(Cell));
    char* end = room.data();
    for (std::size_t row = first; row < last; ++row) {
      const std::size_t sample = rows_.empty() ? row : rows_[row];
      for (std::size_t c = 0; c < columns_.size(); ++c) {
        const Cell& cell = cells_[c][columns_[c].index(sample)];
        std::memcpy(end, &cell, sizeof(Cell));  // A fixed size is much the faster.
        end += cell.size;
      }
      for (const NamedField& field : fields_) end = spell(field.values[sample], end);
      end[-1] = '\n';
    }
    return {room.data(), end};
  }

 private:
  struct Cell {
    std::array<char, 31> text;  ///< The longest double has 24 letters.
    std::uint8_t size;
  };

  template <class Number>
  static char* spell(Number number, char* to) {
    return fmt::format_to(to, FMT_COMPILE("{},"), number);
  }

  const std::vector<std::uint32_t>& rows_;
  const std::vector<NamedField>& fields_;
  std::vector<PlaceColumn> columns_;
  std::vector<std::vector<Cell>> cells_;
};

/// One thread writes a batch of rows while the others spell the next.
void write_rows(OutputFile& file, const Layout& layout, const std::vector<NamedField>& fields) {
  constexpr std::size_t kRowsInTask = 2048;
  constexpr std::size_t kTasksInBatch = 32;
  struct Part {
    std::string room;
    std::string_view text;
  };
  const RowSpeller speller(layout, fields);
  const std::size_t rows = row_count(layout);
  std::vector<Part> ready(kTasksInBatch);
  std::vector<Part> next(kTasksInBatch);
  const auto write_ready = [&] {
    for (const Part& part : ready) file.write(part.text);
  };
  for (std::size_t batch = 0; batch < rows; batch += kTasksInBatch * kRowsInTask) {
    parallel_for(1 + kTasksInBatch, [&](std::size_t task) {
      if (task == 0) return write_ready();
      const auto start = [&](std::size_t part) {
        return std::min(rows, batch + part * kRowsInTask);
      };
      Part& part = next[task - 1];
      part.text = speller.spell_rows(start(task - 1), start(task), part.room);
    });
    std::swap(ready, next);
  }
  write_ready();
}

}  // namespace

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

void write_sample_rows(const Path& path, const Layout& layout,
                       const std::vector<NamedField>& fields) {
  replace_file(path, [&](const Path& temporary) {
    OutputFile file(temporary);
    file.write(header_row(layout, fields));
    write_rows(file, layout, fields);
    file.close();
  });
}

}  // namespace auricle::io
