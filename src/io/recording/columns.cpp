#include <algorithm>
#include <cmath>

#include "core/ep_units.hpp"
#include "io/recording/format.hpp"
#include "io/table/delimited.hpp"
#include "io/text.hpp"

// Delimited text under a header. Each column is a vector.
namespace auricle::io {
namespace {

constexpr std::size_t kMostColumnBytes = 2'000'000'000;
constexpr std::size_t kMostColumnCells = 250'000'000;

using TextRow = DelimitedText::Row;

std::string_view bare_unit(std::string_view text) {
  if (text.size() < 2 || (text[0] != '(' && text[0] != '[')) return text;
  return trimmed(text.substr(1, text.size() - 2));
}

struct ArrayColumn {
  std::string name;
  std::string unit;
  std::vector<double> values;
  std::string fault;  ///< Why the column is not one of numbers.

  void add_unit(std::string_view stated) {
    if (stated.empty() || stated == "-" || stated == unit) return;
    if (!unit.empty()) fault = "a column with two units";
    unit = stated;
  }
};

/// Takes the unit from "t (ms)", "t [ms]", "t/ms", "t_ms" or "t ms".
ArrayColumn column_titled(std::string_view title) {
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

bool is_missing_cell(std::string_view cell) {
  const std::string plain = cell.empty() ? "" : plain_name(cell);
  return cell.empty() || cell == "-" || plain == "na" || plain == "nan" || plain == "null";
}

/// A spreadsheet's #N/A or #DIV/0! is a cell.
bool is_comment_cell(std::string_view cell) {
  const bool is_error = cell == "#N/A" || ((cell.ends_with('!') || cell.ends_with('?')) &&
                                           cell.find(' ') == std::string::npos);
  return cell.starts_with('#') && !is_error;
}

class ColumnGatherer {
 public:
  explicit ColumnGatherer(const Path& path) : path_(path), text_(path, kMostColumnBytes) {}

  std::vector<ArrayColumn> gather() {
    text_.for_each_row([&](const TextRow& row) {
      numbers_.clear();
      for (const std::string_view cell : row.cells) numbers_.push_back(text_.number(cell));
      const auto found =
          std::ranges::count_if(numbers_, [](const auto& n) { return n.has_value(); });
      const bool comment = is_comment_cell(row.cells.front());
      if (!comment && columns_.size() > 1 && (found > 1 || (rows_ > 0 && numbers_[0]))) {
        add_numbers(row);
      } else if (rows_ == 0 && found == 0) {
        if (!comment || headings_.empty() || is_comment_cell(headings_[0])) add_heading(row);
      } else if (rows_ > 0 && !comment && note_line_ == 0 &&
                 std::ranges::find(headings_, row.cells.front()) == headings_.end()) {
        note_line_ = row.line;
      }
      return true;
    });
    if (rows_ == 0) {
      throw InputError(path_.string(), "there is no header with numbers under it",
                       "give one row for each sample, under a header such as t,x,y,V");
    }
    if (text_.decimal_mark() == ',' && text_.is_mark_in_doubt()) {
      throw InputError(path_.string(), "the commas may be decimal marks or may separate thousands",
                       "save the numbers with decimal points");
    }
    return std::move(columns_);
  }

 private:
  /// The last row of text above the numbers is the header, unless it gives units.
  void add_heading(const TextRow& row) {
    std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
    // NumPy writes its header as a comment.
    if (cells[0] == "#") cells.erase(cells.begin());
    if (!cells.empty() && cells[0].starts_with('#')) cells[0] = trimmed(cells[0].substr(1));
    const auto is_unit = [](std::string_view cell) {
      return cell != "V" && cell != "v" && is_ep_unit(bare_unit(cell));
    };
    const bool gives_units =
        !columns_.empty() && cells.size() <= columns_.size() && std::ranges::any_of(cells, is_unit);
    if (!gives_units && (cells.size() < 2 || cells.size() > kMostArrays)) return;
    headings_.resize(gives_units ? 1 : 0);
    headings_.emplace_back(row.cells.front());
    if (!gives_units) columns_.assign(cells.size(), {});
    for (std::size_t c = 0; c < cells.size(); ++c) {
      if (!gives_units) columns_[c] = column_titled(cells[c]);
      if (gives_units) columns_[c].add_unit(bare_unit(cells[c]));
    }
  }

  void add_numbers(const TextRow& row) {
    const auto place = [&](std::size_t line) { return fmt::format("{}:{}", path_.string(), line); };
    if (note_line_ > 0)
      throw InputError(place(note_line_), "this row among the samples is not numbers",
                       "correct it, or start it with #");
    if (row.cells.size() > columns_.size()) {
      throw InputError(place(row.line), fmt::format("the row has {} cells, but the header has {}",
                                                    row.cells.size(), columns_.size()));
    }
    if (++rows_ > std::min(kMostSampleRows, kMostColumnCells / columns_.size())) {
      throw InputError(path_.string(),
                       fmt::format("the table passes the limit of {} rows or {} cells",
                                   kMostSampleRows, kMostColumnCells),
                       "save it as .npz or .mat");
    }
    numbers_.resize(columns_.size());
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      ArrayColumn& column = columns_[c];
      if (!column.fault.empty()) continue;
      column.values.push_back(numbers_[c].value_or(NAN));
      if (!numbers_[c] && c < row.cells.size() && !is_missing_cell(row.cells[c])) {
        column.fault =
            fmt::format("a column with the text '{}' in line {}", excerpt(row.cells[c]), row.line);
      }
    }
  }

  Path path_;
  DelimitedText text_;
  std::vector<ArrayColumn> columns_;
  std::vector<std::string> headings_;  ///< The first cells of the header's rows, which may recur.
  std::vector<std::optional<double>> numbers_;
  std::size_t rows_ = 0;
  std::size_t note_line_ = 0;  ///< Text may follow the samples, but not interrupt them.
};

}  // namespace

bool has_sample_columns(const Path& path) {
  constexpr std::size_t kLinesToSearch = 100;
  bool found = false;
  DelimitedText(path, kMostColumnBytes).for_each_row([&](const TextRow& row) {
    int places = 0;
    int others = 0;
    for (const std::string_view cell : row.cells) {
      const std::string name = plain_name(column_titled(cell).name);
      places += name == "x" || name == "xx" ? 1 : 0;
      others +=
          name == "t" || name == "tt" || name == "time" || name == "v" || name == "w0" ? 1 : 0;
    }
    found = places == 1 && others > 0;
    return !found && row.line < kLinesToSearch;
  });
  return found;
}

FileContents open_columns(const Path& path) {
  FileContents contents;
  for (ArrayColumn& column : ColumnGatherer(path).gather()) {
    if (column.name.empty()) continue;
    if (contents.arrays.erase(column.name) > 0 || contents.unreadable.contains(column.name)) {
      column.fault = "the name of several columns";
    }
    if (!column.fault.empty()) {
      contents.unreadable[column.name] = column.fault;
      continue;
    }
    contents.arrays[column.name] = held_vector(std::move(column.values));
    contents.texts[column.name + "_unit"] = column.unit;
  }
  return contents;
}

}  // namespace auricle::io
