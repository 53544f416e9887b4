#pragma once

#include "io/table/sheet.hpp"

namespace auricle::io {

[[nodiscard]] std::vector<Sheet> read_xlsx(const Path& path);
[[nodiscard]] std::vector<Sheet> read_xls(const Path& path);

/// Whether a number format shows a number, a percentage or a date. `code` is empty for a format
/// that is built in.
[[nodiscard]] Cell::Kind kind_shown_by(int format, std::string_view code);

/// Appends an empty sheet that shares the file's limits with the others.
Sheet& add_sheet(std::vector<Sheet>& sheets, const Path& path, std::string_view name);

/// Adds a number, and writes its text if it has none or is a percentage.
void add_number(Sheet& sheet, std::size_t line, std::size_t column, Cell number);

}  // namespace auricle::io
