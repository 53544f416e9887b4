#include "io/table/delimited.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

constexpr std::size_t kLongestRow = 4'000'000;

/// The bytes that show a file's separator and decimal mark.
constexpr std::size_t kTellingBytes = 1 << 16;

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// Where the line that breaks at `end` is over.
std::size_t after_break(std::string_view text, std::size_t end) {
  const bool is_pair = end + 1 < text.size() && text[end] == '\r' && text[end + 1] == '\n';
  return std::min(text.size(), end + (is_pair ? 2 : 1));
}

std::size_t end_of_line(std::string_view text, std::size_t from) {
  return std::ranges::find_if(text.substr(from), is_line_break) - text.begin();
}

/// Of a text that ends with a line break.
std::size_t count_lines(std::string_view text) {
  std::uint32_t count = 1;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char last = text[i - 1];
    const char next = text[i];
    count += (last == '\n') | ((last == '\r') & (next != '\n'));  // No branch, so it vectorises.
  }
  return count;
}

/// Cuts a text into rows, and those into cells.
class RowCutter {
 public:
  RowCutter(std::string_view source, DelimitedText::Part part, char separator, char mark)
      : source_(source), rest_(part), separator_(separator), mark_(mark) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, 1 << 20);
  }

  /// Returns the line on which a quotation mark was left open, or 0.
  std::size_t cut(const DelimitedText::TakeRow& take) {
    while (!rest_.text.empty()) {
      const DelimitedText::Part onwards = rest_;
      if (!cut_plain_row() && !cut_any_row()) return onwards.line;
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      if (cells_.empty()) continue;
      if (!take({onwards.line, cells_, {numbers_.data(), cells_.size()}, onwards})) break;
    }
    return 0;
  }

 private:
  void leave_line(std::size_t end) {
    rest_.text.remove_prefix(after_break(rest_.text, end));
    ++rest_.line;
  }

  void add(std::string_view cell) {
    cells_.push_back(cell);
    numbers_.push_back(parse_decimal(cell, mark_));
  }

  /// Most rows have no quotation mark, and most cells end where their number does. Those need one
  /// pass and no copy. Returns false for any other row.
  bool cut_plain_row() {
    cells_.clear();
    numbers_.clear();
    const std::string_view row = rest_.text.substr(0, kLongestRow + 1);
    const auto ends_cell = [&](std::size_t at) {
      return at == row.size() || row[at] == separator_ || is_line_break(row[at]);
    };
    for (std::size_t start = 0, end = 0;; start = end + 1) {
      const auto [value, length] = leading_decimal(row.substr(start), mark_);
      if (length > 0 && ends_cell(start + length) && mark_ != separator_) {
        end = start + length;
        cells_.emplace_back(row.data() + start, length);
        numbers_.emplace_back(value);
      } else if (end = start; separator_ != ' ') {
        for (; !ends_cell(end); ++end) {
          if (row[end] == '"') return false;
        }
        add(trimmed(row.substr(start, end - start)));
      } else if (!ends_cell(end)) {
        return false;
      }
      if (end > kLongestRow) return false;
      if (end < row.size() && row[end] == separator_) continue;
      leave_line(end);
      return true;
    }
  }

  /// Through libcsv. Returns false if the text ends inside quotation marks.
  bool cut_any_row() {
    const auto on_cell = [](void* bytes, std::size_t size, void* self) {
      static_cast<RowCutter*>(self)->copy(trimmed({static_cast<char*>(bytes), size}));
    };
    const auto on_row = [](int, void* self) { static_cast<RowCutter*>(self)->is_open_ = false; };
    copies_.clear();
    copy_ends_.clear();
    is_open_ = true;
    for (const std::size_t line = rest_.line; is_open_ && !rest_.text.empty();) {
      const std::size_t end = end_of_line(rest_.text, 0);
      if (end + copy_ends_.size() > kLongestRow) {
        throw InputError(fmt::format("{}:{}", source_, line),
                         fmt::format("the row has more than {} bytes", kLongestRow),
                         "give each step a row of its own");
      }
      csv_parse(&parser_, rest_.text.data(), end, on_cell, on_row, this);
      csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
      leave_line(end);
    }
    cells_.clear();
    numbers_.clear();
    for (std::size_t start = 0; const std::size_t end : copy_ends_) {
      add({copies_.data() + start, end - start});
      start = end;
    }
    return !is_open_;
  }

  void copy(std::string_view cell) {
    const bool is_spaced = separator_ == ' ';
    if (is_spaced && cell.empty()) return;
    // Between spaces, "P1 (kPa)" and "# stretch" are one cell each.
    if (is_spaced && !copy_ends_.empty() && (cell[0] == '(' || cell[0] == '[' || copies_ == "#"))
      copy_ends_.pop_back();
    copy_ends_.push_back(copies_.append(cell).size());
  }

  std::string_view source_;
  DelimitedText::Part rest_;
  char separator_;
  char mark_;
  std::vector<std::string_view> cells_;
  std::vector<std::optional<double>> numbers_;

  csv_parser parser_{};
  std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup_{&parser_, csv_free};
  bool is_open_ = false;
  std::string copies_;  ///< The cells that libcsv has reported of this row.
  std::vector<std::size_t> copy_ends_;
};

}  // namespace

DelimitedText::DelimitedText(const Path& path, std::size_t most_bytes)
    : DelimitedText(path.string(), read_text(path, most_bytes), true) {}

DelimitedText DelimitedText::start_of(const Path& path) {
  return {path.string(), read_text_start(path, kTellingBytes), false};
}

DelimitedText::DelimitedText(std::string source, std::string text, bool is_whole)
    : source_(std::move(source)), text_(std::move(text)), is_whole_(is_whole) {
  const std::string_view start = std::string_view(text_).substr(0, kTellingBytes);
  double best = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (start.find(separator) == std::string_view::npos) continue;
    MarkTally marks;
    double score = 0;
    RowCutter(source_, {start}, separator, '.').cut([&](const Row& row) {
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

void DelimitedText::for_each_row(const Part& part, const TakeRow& take) const {
  const std::size_t line = RowCutter(source_, part, separator_, decimal_mark()).cut(take);
  if (line != 0 && is_whole_)
    throw InputError(fmt::format("{}:{}", source_, line), "a quotation mark is not closed");
}

std::vector<DelimitedText::Part> DelimitedText::parts(const Part& whole, std::size_t bytes) {
  if (whole.text.size() <= bytes || whole.text.find('"') != std::string_view::npos) return {whole};
  std::vector<Part> parts;
  for (std::string_view rest = whole.text; !rest.empty();) {
    const std::size_t end = after_break(rest, end_of_line(rest, std::min(bytes, rest.size())));
    parts.push_back({rest.substr(0, end), whole.line});
    rest.remove_prefix(end);
  }
  parallel_for(parts.size() - 1,
               [&](std::size_t i) { parts[i + 1].line = count_lines(parts[i].text); });
  for (std::size_t i = 1; i < parts.size(); ++i) parts[i].line += parts[i - 1].line;
  return parts;
}

void for_each_written_row(std::string_view text, char separator, char mark,
                          const DelimitedText::TakeRow& take) {
  RowCutter("table", {text}, separator, mark).cut(take);
}

void append_cell(std::string& text, std::string_view cell, char separator) {
  const bool is_quoted = std::ranges::any_of(
      cell, [&](char c) { return c == separator || c == '"' || is_line_break(c); });
  if (is_quoted) text += '"';
  if (cell.substr(0, 1).find_first_of("=+-@") == 0 && !MarkTally().add(cell)) text += '\'';
  if (!is_quoted) {
    text += cell;
    return;
  }
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  text += '"';
}

}  // namespace auricle::io
