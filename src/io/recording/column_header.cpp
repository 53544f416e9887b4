#include "io/recording/column_header.hpp"

#include <cstring>

#include "core/ep_units.hpp"
#include "io/recording/format.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

std::string_view bare_unit(std::string_view text) {
  if (text.size() < 2 || (text[0] != '(' && text[0] != '[')) return text;
  return trimmed(text.substr(1, text.size() - 2));
}

/// Chinese and Japanese keyboards type wide ones.
std::string with_narrow_brackets(std::string text) {
  for (const auto& [wide, narrow] : {std::pair{"\uff08", "("}, {"\uff09", ")"}}) {
    const std::size_t at = text.rfind(wide);
    if (at != std::string::npos) text.replace(at, std::strlen(wide), narrow);
  }
  return text;
}

/// Takes the unit from "t (ms)", "t [ms]", "t/ms", "t_ms" or "t ms".
ColumnTitle column_titled(std::string_view cell) {
  const std::string plain = with_narrow_brackets(std::string(cell));
  const std::string_view title = plain;
  std::size_t split =
      title.ends_with(')') || title.ends_with(']') ? title.find_last_of("([") : std::string::npos;
  if (split != std::string::npos) {
    return {std::string(trimmed(title.substr(0, split))),
            std::string(bare_unit(title.substr(split)))};
  }
  split = title.find_last_of("/_ ");
  if (split == std::string::npos || !is_ep_unit(title.substr(split + 1)))
    return {std::string(title)};
  const std::string_view name = title.substr(0, title.find_last_not_of("/_ ", split) + 1);
  return {std::string(name), std::string(title.substr(split + 1))};
}

bool is_comment_cell(std::string_view cell) {
  const bool is_error = cell == "#N/A" || ((cell.ends_with('!') || cell.ends_with('?')) &&
                                           cell.find(' ') == std::string::npos);
  return cell.starts_with('#') && !is_error;
}

void add_column_unit(std::string_view stated, ColumnTitle& title) {
  if (stated.empty() || stated == "-" || stated == title.unit) return;
  if (!title.unit.empty()) title.fault = "a column with two units";
  title.unit = stated;
}

void add_header_row(const DelimitedText::Row& row, ColumnHeader& header) {
  std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
  // NumPy writes its header as a comment.
  if (cells[0] == "#") cells.erase(cells.begin());
  if (!cells.empty() && cells[0].starts_with('#')) cells[0] = trimmed(cells[0].substr(1));
  const auto is_unit = [](std::string_view cell) {
    return cell != "V" && cell != "v" && is_ep_unit(bare_unit(cell));
  };
  if (cells.size() <= header.titles.size() && std::ranges::any_of(cells, is_unit)) {
    header.first_cells = {header.first_cells.front(), std::string(row.cells.front())};
    for (std::size_t c = 0; c < cells.size(); ++c)
      add_column_unit(bare_unit(cells[c]), header.titles[c]);
  } else if (cells.size() > 1 && cells.size() <= kMostArrays) {
    header = {.first_cells = {std::string(row.cells.front())}};
    for (const std::string_view cell : cells) header.titles.push_back(column_titled(cell));
  }
}

/// Those of a sample in each row, or of a time and numbered sites.
bool are_recording_titles(std::span<const std::string_view> cells) {
  std::vector<std::string> names;
  std::vector<std::string> numbered;
  for (const std::string_view cell : cells) {
    const std::string& name = names.emplace_back(plain_name(column_titled(cell).name));
    const std::size_t stem = name.find_last_not_of("0123456789") + 1;
    if (stem < name.size()) numbered.push_back(name.substr(0, stem));
  }
  const auto count = [](const auto& all, std::initializer_list<std::string_view> wanted) {
    return std::ranges::count_if(
        all, [&](const std::string& name) { return std::ranges::count(wanted, name) > 0; });
  };
  const bool has_time = count(names, {"t", "tt", "time"}) > 0;
  if (count(names, {"x", "xx"}) == 1) return has_time || count(names, {"v", "w0"}) > 0;
  return has_time && count(numbered, {"v", "vm", "site", "node", "electrode", "pixel", "roi"}) > 1;
}

}  // namespace

bool is_comment_row(const DelimitedText::Row& row) { return is_comment_cell(row.cells.front()); }

ColumnHeader find_column_header(const DelimitedText& text, const Path& path) {
  ColumnHeader header;
  text.for_each_row([&](const DelimitedText::Row& row) {
    const bool is_titled = !header.titles.empty();
    if (numbers_in_row(row) > 1 && is_titled && !is_comment_row(row)) header.samples = row.onwards;
    const bool is_remark =
        is_comment_row(row) && is_titled && !is_comment_cell(header.first_cells[0]);
    if (numbers_in_row(row) == 0 && !is_remark) add_header_row(row, header);
    return header.samples.text.empty();
  });
  if (!header.samples.text.empty()) return header;
  throw InputError(path.string(), "there is no header with numbers under it",
                   "give one row for each sample, under a header such as t,x,y,V");
}

bool has_sample_columns(const Path& path) {
  constexpr std::size_t kLinesToSearch = 100;
  bool found = false;
  DelimitedText::start_of(path).for_each_row([&](const DelimitedText::Row& row) {
    found = are_recording_titles(row.cells);
    return !found && row.line < kLinesToSearch;
  });
  return found;
}

}  // namespace auricle::io
