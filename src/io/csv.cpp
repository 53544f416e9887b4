#include "io/csv.hpp"

#include <csv.h>
#include <unicode/normalizer2.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/error.hpp"

namespace auricle::io {
namespace {

std::string read_as_utf8(const Path& path) {
  const std::string bytes = read_file(path);
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), size, &status);
  const char* encoding = ucsdet_getName(ucsdet_detect(detector.getAlias(), &status), &status);
  if (U_FAILURE(status)) throw InputError(path.string(), "this is not text", "save it as CSV");
  std::string text;
  icu::UnicodeString(bytes.data(), size, encoding).toUTF8String(text);
  return text;
}

/// Without spaces, no-break spaces and byte order marks at its ends.
std::string_view trim_cell(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\u00a0", "\ufeff"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

/// Calls `take` for each row that holds anything, until it returns false. Returns the line on which
/// a quotation mark was left open, or 0.
std::size_t for_each_row(std::string_view text, char separator,
                         const std::function<bool(Table::Row&)>& take) {
  struct State {
    Table::Row row;
    bool complete = false;
  } state;
  const auto on_cell = [](void* bytes, std::size_t size, void* data) {
    static_cast<State*>(data)->row.cells.emplace_back(trim_cell({static_cast<char*>(bytes), size}));
  };
  const auto on_row = [](int, void* data) { static_cast<State*>(data)->complete = true; };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, separator);
  if (text.starts_with("\ufeff")) text.remove_prefix(3);

  for (std::size_t line = 1; !text.empty(); ++line) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const auto length = static_cast<std::size_t>(end - text.begin());
    if (state.row.line == 0 && !trim_cell(text.substr(0, length)).empty()) state.row.line = line;
    csv_parse(&parser, text.data(), length, on_cell, on_row, &state);
    csv_parse(&parser, "\n", 1, on_cell, on_row, &state);
    text.remove_prefix(std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1)));
    std::vector<std::string>& cells = state.row.cells;
    if (!state.complete) continue;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty() && !take(state.row)) return 0;
    state = {};
  }
  return state.row.line;
}

/// Sets the table's separator and header.
void find_header(Table& table, std::string_view text, std::string_view key) {
  constexpr std::size_t kSearched = 1 << 16;
  for (const char separator : {',', ';', '\t', '|'}) {
    table.separator = separator;
    for_each_row(text.substr(0, kSearched), separator, [&](Table::Row& row) {
      if (row.cells.size() > 1 && std::ranges::count(row.cells, key, plain_name) > 0) {
        table.header = std::move(row);
      }
      return table.header.line == 0;
    });
    if (table.header.line != 0) return;
  }
  throw InputError(table.source, fmt::format("there is no column '{}'", key),
                   "the file must be CSV with a row of column names");
}

std::optional<double> parse_number(std::string text, bool decimal_comma) {
  if (decimal_comma) std::ranges::replace(text, ',', '.');
  if (text.starts_with("\u2212")) text.replace(0, 3, "-");
  if (text.starts_with('+')) text.erase(0, 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Whether more numbers hold a comma than a point. The others are then refused, not guessed at.
bool uses_decimal_comma(const Table& table) {
  std::ptrdiff_t balance = 0;
  for (const Table::Row& row : table.rows) {
    for (const std::string& cell : row.cells) {
      const auto mark = cell.find_first_not_of("+-0123456789");
      if (mark == std::string::npos) continue;
      balance += static_cast<int>(cell[mark] == ',') - static_cast<int>(cell[mark] == '.');
    }
  }
  return balance > 0;
}

}  // namespace

std::string Table::place(const Row& row, std::size_t column) const {
  return fmt::format("{}:{}:{}", source, row.line, column + 1);
}

std::optional<double> Table::number(const Row& row, std::size_t column) const {
  const std::string& text = row.cells[column];
  if (text.empty()) return std::nullopt;
  const bool has_other_mark = text.find(decimal_comma ? '.' : ',') != std::string::npos;
  const std::optional<double> value = parse_number(text, decimal_comma);
  if (has_other_mark || !value || !std::isfinite(*value)) {
    throw InputError(
        place(row, column),
        fmt::format("{} is '{:.40}', which is not a finite number", header.cells[column], text),
        has_other_mark ? "use one decimal mark throughout, and no thousands separator"
                       : "correct the cell, or remove the row");
  }
  return value;
}

std::string Table::cell(double value) const {
  std::string text = fmt::format("{:.14g}", value + 0.0);
  if (decimal_comma) std::ranges::replace(text, '.', ',');
  return text;
}

std::size_t Table::add_column(const std::string& name) {
  header.cells.push_back(name);
  for (Row& row : rows) row.cells.emplace_back();
  return header.cells.size() - 1;
}

Table read_csv(const Path& path, std::string_view key) {
  Table table{.source = path.string()};
  const auto require_at_most = [&](std::size_t count, std::size_t most, std::string_view what) {
    if (count <= most) return;
    throw InputError(table.source, fmt::format("the table has more than {} {}", most, what),
                     "thin it out");
  };
  require_file(path);
  if (is_regular_file(path)) require_at_most(file_size(path), kMostTableBytes, "bytes");
  const std::string text = read_as_utf8(path);
  find_header(table, text, key);
  const std::size_t width = table.header.cells.size();
  require_at_most(width, kMostTableColumns, "columns");
  const std::size_t unclosed = for_each_row(text, table.separator, [&](Table::Row& row) {
    const bool is_comment = row.cells.size() == 1 && row.cells[0].starts_with('#');
    if (row.line <= table.header.line || is_comment || row.cells == table.header.cells) return true;
    if (row.cells.size() > width) {
      throw InputError(
          table.place(row, width),
          fmt::format("the row has {} cells, but the header {}", row.cells.size(), width),
          "name every column, and quote cells that hold the separator");
    }
    row.cells.resize(width);
    table.rows.push_back(std::move(row));
    require_at_most(table.rows.size(), kMostTableRows, "rows");
    return true;
  });
  if (unclosed != 0) {
    throw InputError(fmt::format("{}:{}", table.source, unclosed),
                     "a quotation mark is not closed");
  }
  if (table.rows.empty()) throw InputError(table.source, "there are no rows below the header");
  table.decimal_comma = uses_decimal_comma(table);
  return table;
}

void write_csv(const Path& path, const Table& table) {
  const std::string special{table.separator, '"', '\n', '\r'};
  std::string text;
  const auto append = [&](const Table::Row& row) {
    for (std::string cell : row.cells) {
      if (cell.find_first_of("=+-@") == 0 && !parse_number(cell, true)) cell.insert(0, "'");
      if (cell.find_first_of(special) != std::string::npos) {
        std::string quoted(2 * cell.size() + 2, '\0');
        quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
        cell = std::move(quoted);
      }
      text.append(cell) += table.separator;
    }
    text.back() = '\n';
  };
  append(table.header);
  for (const Table::Row& row : table.rows) append(row);
  write_file(path, text);
}

}  // namespace auricle::io
