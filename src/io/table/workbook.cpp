#include "io/table/workbook.hpp"

#include <cmath>

#include "core/error.hpp"

namespace auricle::io {

Cell::Kind kind_shown_by(int format, std::string_view code) {
  if (code.empty()) {
    const bool is_date = (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
                         (format >= 45 && format <= 47) || (format >= 50 && format <= 58);
    if (is_date) return Cell::Kind::kDate;
    return format == 9 || format == 10 ? Cell::Kind::kPercent : Cell::Kind::kNumber;
  }
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '%') return Cell::Kind::kPercent;
    if (std::string_view("ymdhYMDH").find(c) != std::string_view::npos) return Cell::Kind::kDate;
    // Literal text and colours say nothing of the number.
    if (c == '\\' || c == '_' || c == '*') ++at;
    if (c == '"' || c == '[') at = std::min(code.find(c == '[' ? ']' : c, at + 1), code.size());
  }
  return Cell::Kind::kNumber;
}

Sheet& add_sheet(std::vector<Sheet>& sheets, const Path& path, std::string_view name) {
  constexpr std::size_t kMostSheets = 2'000;
  if (sheets.size() == kMostSheets) {
    throw InputError(path.string(), fmt::format("there are more than {} sheets", kMostSheets),
                     "split the file");
  }
  Sheet sheet;
  sheet.file = path.string();
  sheet.name = name.empty() ? std::to_string(sheets.size() + 1) : name;
  if (!sheets.empty()) sheet.count_on_from(sheets.back());
  return sheets.emplace_back(std::move(sheet));
}

void add_number(Sheet& sheet, std::size_t line, std::size_t column, Cell number) {
  std::string digits;
  if (number.kind == Cell::Kind::kPercent) {
    number.text = digits = fmt::format("{:.15g}%", 100 * number.value);
  } else if (number.text.empty()) {
    number.text = digits = fmt::to_string(number.value);
  }
  if (!std::isfinite(number.value)) number.kind = Cell::Kind::kError;
  sheet.add(line, column, number);
}

}  // namespace auricle::io
