#include "io/table/delimited.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

constexpr std::size_t kLongestRow = 4'000'000;

/// Gathers the cells that libcsv reports.
struct RowBuffer {
  bool is_spaced = false;
  bool is_complete = false;
  std::string bytes;
  std::vector<std::size_t> ends;
  std::vector<std::string_view> views;

  void add(std::string_view cell) {
    if (is_spaced && cell.empty()) return;
    // Between spaces, "P1 (kPa)" and "# stretch" are one cell each.
    const bool goes_on =
        is_spaced && !ends.empty() && (cell[0] == '(' || cell[0] == '[' || bytes == "#");
    if (goes_on) ends.pop_back();
    ends.push_back(bytes.append(cell).size());
  }

  /// Takes a whole row that has no quotation mark, without copying it. Most rows are so, and libcsv
  /// goes byte by byte.
  void split(std::string_view line, char separator) {
    for (std::size_t start = 0, end = 0; end < line.size(); start = end + 1) {
      end = std::min(line.find(separator, start), line.size());
      views.push_back(trimmed(line.substr(start, end - start)));
    }
    is_complete = true;
  }

  std::span<const std::string_view> cells() {
    for (std::size_t start = 0; const std::size_t end : ends) {
      views.emplace_back(bytes.data() + start, end - start);
      start = end;
    }
    while (!views.empty() && views.back().empty()) views.pop_back();
    return views;
  }

  void clear() {
    is_complete = false;
    bytes.clear();
    ends.clear();
    views.clear();
  }
};

/// Returns the line on which a quotation mark was left open, or 0.
std::size_t split_rows(const std::string& source, std::string_view text, char separator,
                       const std::function<bool(const DelimitedText::Row&)>& take) {
  const auto on_cell = [](void* bytes, std::size_t size, void* row) {
    static_cast<RowBuffer*>(row)->add(trimmed({static_cast<char*>(bytes), size}));
  };
  const auto on_row = [](int, void* row) { static_cast<RowBuffer*>(row)->is_complete = true; };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 1 << 20);

  RowBuffer row{.is_spaced = separator == ' '};
  std::size_t first_line = 0;
  // What is left of the text from its next line feed on. Old Mac files have none to look for again.
  std::size_t from_feed = SIZE_MAX;
  for (std::size_t line = 1; !text.empty(); ++line) {
    if (from_feed > text.size()) from_feed = text.size() - std::min(text.find('\n'), text.size());
    std::string_view content = text.substr(0, text.size() - from_feed);
    content = content.substr(0, content.find('\r'));
    const std::size_t length = content.size();
    if (first_line == 0) first_line = line;
    if (length + row.ends.size() > kLongestRow) {
      throw InputError(fmt::format("{}:{}", source, first_line),
                       fmt::format("the row has more than {} bytes", kLongestRow),
                       "give each step a row of its own");
    }
    if (first_line == line && !row.is_spaced && content.find('"') == std::string_view::npos) {
      row.split(content, separator);
    } else {
      csv_parse(&parser, text.data(), length, on_cell, on_row, &row);
      csv_parse(&parser, "\n", 1, on_cell, on_row, &row);
    }
    text.remove_prefix(std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1)));
    if (!row.is_complete) continue;
    if (const auto cells = row.cells(); !cells.empty() && !take({first_line, cells})) return 0;
    row.clear();
    first_line = 0;
  }
  return first_line;
}

}  // namespace

DelimitedText::DelimitedText(const Path& path, std::size_t most_bytes)
    : source_(path.string()), text_(read_text(path, most_bytes)) {
  const std::string_view start = std::string_view(text_).substr(0, 1 << 16);
  double best = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    MarkTally marks;
    double score = 0;
    split_rows(source_, start, separator, [&](const Row& row) {
      for (const std::string_view cell : row.cells) {
        if (marks.add(cell) && row.cells.size() > 1) score += static_cast<double>(cell.size());
      }
      return true;
    });
    // Names and notes hold spaces too, so spaces must win by far.
    if (score <= (separator == ' ' ? 1.5 * best : best)) continue;
    best = score;
    separator_ = separator;
    marks_ = marks;
  }
}

bool DelimitedText::is_mark_in_doubt() const {
  return marks_.may_group_thousands() && (decimal_mark() == ',' || separator_ == ';');
}

void DelimitedText::for_each_row(const std::function<bool(const Row&)>& take) const {
  if (const std::size_t line = split_rows(source_, text_, separator_, take); line != 0) {
    throw InputError(fmt::format("{}:{}", source_, line), "a quotation mark is not closed");
  }
}

void append_delimited(std::string& text, std::span<const std::string> cells, char separator) {
  const std::string special{separator, '"', '\n', '\r'};
  for (std::string cell : cells) {
    if (cell.find_first_of("=+-@") == 0 && !MarkTally().add(cell)) cell.insert(cell.begin(), '\'');
    if (cell.find_first_of(special) != std::string::npos) {
      std::string quoted(2 * cell.size() + 2, '\0');
      quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
      cell = std::move(quoted);
    }
    text.append(cell) += separator;
  }
  text.back() = '\n';
}

}  // namespace auricle::io
