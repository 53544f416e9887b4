#pragma once

#include "io/table/header.hpp"

// What --columns does to a header.
namespace auricle::io {

/// Whether the user means a column by its place, which may differ from sheet to sheet.
[[nodiscard]] bool goes_by_place(const StatedColumn& column);

/// Gives columns the user's headings. Returns the first that the header does not have, if any.
[[nodiscard]] const StatedColumn* state_columns(const TableSettings& settings, Header& header);

/// The header whole, unless a name of the user's comes again. It must then do so once in each of
/// the tests that stand side by side.
[[nodiscard]] std::vector<Header> split_at_stated(const Sheet& sheet, const Header& header);

}  // namespace auricle::io
