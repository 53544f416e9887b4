#include <cmath>
#include <exception>

#include "core/threads.hpp"
#include "io/recording/column_header.hpp"
#include "io/recording/format.hpp"
#include "io/text.hpp"

// Delimited text under a header. Each column is a vector.
namespace auricle::io {
namespace {

constexpr std::size_t kMostColumnBytes = 2'000'000'000;
constexpr std::size_t kMostColumnCells = 250'000'000;
constexpr std::size_t kColumnBytesInTask = 1 << 20;

bool is_missing_cell(std::string_view cell) {
  const std::string plain = cell.empty() ? "" : plain_name(cell);
  return cell.empty() || cell == "-" || plain == "na" || plain == "nan" || plain == "null";
}

/// The samples in one part of the text.
struct PartOfSamples {
  std::vector<std::vector<double>> columns;
  std::vector<std::string> faults;  ///< For each column: why it is not one of numbers.
  std::size_t count = 0;
  std::size_t note_line = 0;  ///< Text may follow the samples, but not interrupt them.
  std::exception_ptr error;   ///< Kept, so that the file's first is the one to be shown.
};

class SampleReader {
 public:
  explicit SampleReader(const Path& path)
      : path_(path),
        text_(path, kMostColumnBytes),
        header_(find_column_header(text_, path)),
        most_rows_(std::min(kMostSampleRows, kMostColumnCells / header_.titles.size())) {}

  [[nodiscard]] const std::vector<ColumnTitle>& titles() const { return header_.titles; }

  [[nodiscard]] std::vector<PartOfSamples> read() const {
    auto parts = DelimitedText::parts(header_.samples, kColumnBytesInTask);
    // Only as one part does a table stop at the limit, before it has taken more memory.
    if (parts.back().line > most_rows_) parts = {header_.samples};
    std::vector<PartOfSamples> found(parts.size());
    parallel_for(parts.size(), [&](std::size_t i) {
      found[i] = read_part(parts[i], i + 1 < parts.size() ? parts[i + 1].line - parts[i].line : 0);
    });
    check_in_order(found);
    if (text_.decimal_mark() == ',' && text_.is_mark_in_doubt()) {
      throw InputError(path_.string(), "the commas may be decimal marks or may separate thousands",
                       "save the numbers with decimal points");
    }
    return found;
  }

 private:
  [[nodiscard]] PartOfSamples read_part(const DelimitedText::Part& part,
                                        std::size_t expected) const {
    PartOfSamples rows;
    rows.faults.resize(titles().size());
    rows.columns.resize(titles().size());
    for (std::vector<double>& column : rows.columns) column.reserve(expected);
    try {
      text_.for_each_row(part, [&](const DelimitedText::Row& row) {
        if (row.numbers[0] || (numbers_in_row(row) > 1 && !is_comment_row(row))) {
          add_sample(row, rows);
        } else if (rows.note_line == 0 && !is_comment_row(row) &&
                   std::ranges::count(header_.first_cells, row.cells.front()) == 0) {
          rows.note_line = row.line;
        }
        return true;
      });
    } catch (const InputError&) {
      rows.error = std::current_exception();
    }
    return rows;
  }

  void add_sample(const DelimitedText::Row& row, PartOfSamples& rows) const {
    const std::size_t width = rows.columns.size();
    require_few_rows(++rows.count);
    require_no_note(rows.note_line);
    if (row.cells.size() > width) {
      throw InputError(place(row.line), fmt::format("the row has {} cells, but the header has {}",
                                                    row.cells.size(), width));
    }
    for (std::size_t c = 0; c < width; ++c) {
      const bool has_cell = c < row.cells.size();
      if (has_cell && row.numbers[c]) {
        rows.columns[c].push_back(*row.numbers[c]);
        continue;
      }
      if (!rows.faults[c].empty()) continue;
      if (!has_cell || is_missing_cell(row.cells[c])) {
        rows.columns[c].push_back(NAN);
      } else {
        rows.faults[c] =
            fmt::format("a column with the text '{}' in line {}", excerpt(row.cells[c]), row.line);
      }
    }
  }

  void check_in_order(const std::vector<PartOfSamples>& parts) const {
    std::size_t count = 0;
    std::size_t note_line = 0;
    for (const PartOfSamples& rows : parts) {
      if (rows.count > 0) require_no_note(note_line);
      if (note_line == 0) note_line = rows.note_line;
      if (rows.error) std::rethrow_exception(rows.error);
      require_few_rows(count += rows.count);
    }
  }

  void require_no_note(std::size_t line) const {
    if (line == 0) return;
    throw InputError(place(line), "this row among the samples is not numbers",
                     "correct it, or start it with #");
  }

  void require_few_rows(std::size_t count) const {
    if (count <= most_rows_) return;
    throw InputError(path_.string(),
                     fmt::format("the table passes the limit of {} rows or {} cells",
                                 kMostSampleRows, kMostColumnCells),
                     "save it as .npz or .mat");
  }

  [[nodiscard]] std::string place(std::size_t line) const {
    return fmt::format("{}:{}", path_.string(), line);
  }

  Path path_;
  DelimitedText text_;
  ColumnHeader header_;
  std::size_t most_rows_;
};

}  // namespace

FileContents open_columns(const Path& path) {
  const SampleReader reader(path);
  std::vector<PartOfSamples> parts = reader.read();
  FileContents contents;
  for (std::size_t c = 0; c < reader.titles().size(); ++c) {
    auto [name, unit, fault] = reader.titles()[c];
    if (name.empty()) continue;
    std::vector<std::vector<double>> pieces;
    for (PartOfSamples& rows : parts) {
      if (fault.empty()) fault = rows.faults[c];
      pieces.push_back(std::move(rows.columns[c]));
    }
    if (contents.arrays.erase(name) > 0 || contents.unreadable.contains(name))
      fault = "the name of several columns";
    if (fault.empty()) {
      contents.arrays[name] = held_vector(std::move(pieces));
      contents.texts[name + "_unit"] = unit;
    } else {
      contents.unreadable[name] = fault;
    }
  }
  return contents;
}

}  // namespace auricle::io
