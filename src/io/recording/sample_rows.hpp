#pragma once

#include <span>

#include "io/recording/recording_writer.hpp"

// A recording as a table, with a row for each sample.
namespace auricle::io {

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
[[nodiscard]] std::vector<PlaceColumn> place_columns(const Layout& layout);

[[nodiscard]] std::size_t row_count(const Layout& layout);

/// Comma-separated, with the shortest text that gives each number back.
void write_sample_rows(const Path& path, const Layout& layout,
                       const std::vector<NamedField>& fields);

}  // namespace auricle::io
