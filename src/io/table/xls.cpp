#include <freexl.h>

#include <memory>

#include "core/error.hpp"
#include "io/table/workbook.hpp"
#include "io/table/xls_records.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// FreeXL's value, with what `extra` adds to it.
Cell xls_cell(const FreeXL_CellValue& stored, const Cell& extra) {
  const Cell::Kind kind = extra.kind == Cell::Kind::kPercent ? extra.kind : Cell::Kind::kNumber;
  switch (stored.type) {
    case FREEXL_CELL_INT:
      return {kind, "", static_cast<double>(stored.value.int_value)};
    case FREEXL_CELL_DOUBLE:
      return {kind, "", stored.value.double_value};
    case FREEXL_CELL_NULL:
      return extra;
    default:
      const std::string_view text =
          trimmed(stored.value.text_value == nullptr ? "" : stored.value.text_value);
      const bool is_text = stored.type == FREEXL_CELL_TEXT || stored.type == FREEXL_CELL_SST_TEXT;
      return text.empty() ? Cell{} : Cell{is_text ? Cell::Kind::kText : Cell::Kind::kDate, text};
  }
}

void require_freexl(int status, const std::string& file) {
  if (status == FREEXL_OK) return;
  throw InputError(file, fmt::format("the workbook cannot be read (FreeXL error {})", status),
                   "save it as .xlsx");
}

void read_active_sheet(const void* book, const XlsExtras& extras, Sheet& sheet) {
  unsigned rows = 0;
  unsigned short columns = 0;
  require_freexl(freexl_worksheet_dimensions(book, &rows, &columns), sheet.file);
  for (unsigned row = 0; row < rows && columns > 0; ++row) {
    for (unsigned short column = 0; column < columns; ++column) {
      FreeXL_CellValue stored{};
      require_freexl(freexl_get_cell_value(book, row, column, &stored), sheet.file);
      const auto extra = extras.cells.find({row, column});
      const Cell cell = xls_cell(stored, extra == extras.cells.end() ? Cell{} : extra->second);
      if (!cell.is_empty() && cell.text.empty()) {
        add_number(sheet, row + 1, column, cell);
      } else {
        sheet.add(row + 1, column, cell);
      }
    }
  }
  for (const CellRange& merged : extras.merged) sheet.fill_down(merged);
  sheet.is_hidden = extras.is_hidden;
  sheet.hidden_rows = extras.hidden_rows;
}

}  // namespace

std::vector<Sheet> read_xls(const Path& path) {
  const std::vector<XlsExtras> extras = read_xls_extras(path);
  const void* book = nullptr;
  const int status = freexl_open(path.c_str(), &book);
  const std::unique_ptr<const void, decltype(&freexl_close)> cleanup(book, freexl_close);
  require_freexl(status, path.string());
  std::vector<Sheet> sheets;
  for (const XlsExtras& extra : extras) {
    const auto index = static_cast<unsigned short>(sheets.size());
    const char* name = nullptr;
    require_freexl(freexl_get_worksheet_name(book, index, &name), path.string());
    require_freexl(freexl_select_active_worksheet(book, index), path.string());
    read_active_sheet(book, extra, add_sheet(sheets, path, name == nullptr ? "" : name));
  }
  return sheets;
}

}  // namespace auricle::io
