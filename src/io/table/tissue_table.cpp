#include "io/table/tissue_table.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/table/row_kinds.hpp"
#include "io/table/stated_columns.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

/// So few rows of numbers beside a table are its details, not another table.
constexpr std::size_t kMostStrayRows = 3;

std::string sheet_names(std::span<const Sheet> sheets) {
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets.first(std::min<std::size_t>(sheets.size(), 12)))
    names.push_back(excerpt(sheet.name));
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

/// The blocks under the first header of each sheet, whatever it says. A sheet that lacks a column
/// that the user names has none, unless every sheet does.
std::vector<FoundBlocks> blocks_by_position(std::span<const Sheet* const> sheets,
                                            const TableSettings& settings) {
  std::vector<FoundBlocks> found(sheets.size());
  std::optional<InputError> lack;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    std::optional<Header> header = first_header(*sheets[i], settings);
    if (!header) continue;
    if (const StatedColumn* const missing = state_columns(settings, *header)) {
      lack.emplace(sheets[i]->place(header->row),
                   fmt::format("there is no column '{}'", missing->source.empty()
                                                              ? "for " + missing->heading
                                                              : excerpt(missing->source)),
                   "name it as the header does, or by its letter");
    } else {
      found[i] = blocks_under(*sheets[i], settings, *header);
    }
  }
  if (lack && std::ranges::all_of(found, [](const FoundBlocks& one) { return one.blocks.empty(); }))
    throw InputError(*lack);
  return found;
}

/// One for each sheet.
std::vector<FoundBlocks> blocks_in_sheets(std::span<const Sheet* const> sheets,
                                          const TableSettings& settings) {
  if (!settings.columns.empty()) return blocks_by_position(sheets, settings);
  std::vector<FoundBlocks> found;
  for (const Sheet* const sheet : sheets) found.push_back(find_blocks(*sheet, settings));
  const bool is_any_understood =
      std::ranges::any_of(found, [](const FoundBlocks& one) { return !one.blocks.empty(); });
  return is_any_understood ? found : blocks_by_position(sheets, settings);
}

bool holds_numbers(const Sheet* sheet) {
  std::size_t rows = 0;
  for (std::size_t row = 0; row < sheet->row_count() && rows <= kMostStrayRows; ++row) {
    rows += count_numbers(*sheet, row, {}) > 1 ? 1 : 0;
  }
  return rows > kMostStrayRows;
}

std::string note_on_remarks(const Block& block) {
  const std::size_t rows = block.remarks.size();
  return fmt::format("{}: remarks or totals are not read{}", block.sheet->place(block.remarks[0]),
                     rows > 1 ? fmt::format(", in {} rows from here on", rows) : "");
}

}  // namespace

TissueTables::TissueTables(std::span<const Path> files, const TableLayout& layout) {
  const TableSettings settings(layout, false);
  std::set<Path> given;
  for (const Path& file : files) {
    require_file_within(file, kMostTableBytes);
    if (!given.insert(canonical(file)).second)
      throw InputError(file.string(), "the file is given twice", "remove one");
    if (!is_manifest(file)) {
      add_source({file, settings});
      continue;
    }
    inputs.push_back(file);
    for (const TableSource& source : read_manifest(file, layout)) add_source(source);
  }
  name_blocks();
}

std::vector<const Sheet*> TissueTables::choose_sheets(const TableSource& source) {
  const auto& [file, settings] = source;
  if (!sheets_.contains(file)) {
    sheets_[file] = read_sheets(file);
    inputs.push_back(file);
  }
  const std::vector<Sheet>& all = sheets_[file];
  std::vector<const Sheet*> chosen;
  const bool is_named = settings.sheet && settings.sheet != "*";
  for (const Sheet& sheet : all) {
    if (is_named ? sheet.is_text_file() ||
                       name_key(trimmed(sheet.name)) == name_key(trimmed(*settings.sheet))
                 : !sheet.is_hidden) {
      chosen.push_back(&sheet);
    } else if (!is_named) {
      notes.push_back(fmt::format("{} is hidden, and not read without {}", sheet.place(),
                                  settings.spell("sheet", excerpt(sheet.name))));
    }
  }
  if (is_named && chosen.empty()) {
    throw InputError(file.string(), fmt::format("there is no sheet '{}'", excerpt(*settings.sheet)),
                     "choose from " + sheet_names(all));
  }
  if (settings.sheet || (!settings.range && std::ranges::none_of(settings.columns, goes_by_place)))
    return chosen;
  const auto tables = std::ranges::count_if(chosen, holds_numbers);
  if (tables == 1) std::erase_if(chosen, std::not_fn(holds_numbers));
  if (tables <= 1) return chosen;
  throw InputError(file.string(),
                   "several sheets hold numbers, and their cells may lie differently",
                   fmt::format("add {} with one of {}, or with '*' for all",
                               settings.spell("sheet", "NAME"), sheet_names(all)));
}

void TissueTables::add_source(const TableSource& source) {
  const std::vector<const Sheet*> chosen = choose_sheets(source);
  std::vector<FoundBlocks> found = blocks_in_sheets(chosen, source.settings);
  const auto used =
      std::ranges::count_if(found, [](const FoundBlocks& one) { return !one.blocks.empty(); });
  if (used == 0) {
    throw InputError(source.file.string(), "there are no rows of numbers",
                     source.settings.range
                         ? "check the range"
                         : "give a table of load steps, as text or as a workbook");
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (!found[i].blocks.empty()) {
      add_blocks(std::move(found[i]), source.settings, used == 1);
    } else if (holds_numbers(chosen[i])) {
      warnings.push_back(
          fmt::format("{} holds numbers under a header that is not understood, and is not read",
                      chosen[i]->place()));
    } else if (chosen[i]->row_count() > 0) {
      notes.push_back(fmt::format("{} holds no test", chosen[i]->place()));
    }
  }
  if (used > 1 && source.settings.sample.empty() && !blocks.back().columns.sample) {
    notes.push_back(fmt::format(
        "{}: its {} sheets of tests are taken as one specimen; if they are several, list each "
        "sheet with its sample in a .toml manifest",
        source.file.string(), used));
  }
}

void TissueTables::add_blocks(FoundBlocks found, const TableSettings& settings,
                              bool is_only_sheet) {
  const Sheet& sheet = *found.blocks[0].sheet;
  // Rigs put the specimen's length and the peak force in a table of one row.
  const auto is_detail = [](const Block& block) {
    return block.rows.size() == 1 && !block.header.has(Quantity::kMode);
  };
  if (!std::ranges::all_of(found.blocks, is_detail)) {
    for (const Block& block : found.blocks) {
      if (is_detail(block))
        notes.push_back(sheet.place(block.rows[0]) + ": a lone row is not a test, and is not read");
    }
    std::erase_if(found.blocks, is_detail);
  }
  if (found.stray_rows.size() > kMostStrayRows) {
    warnings.push_back(fmt::format(
        "{}: this and {} more rows of numbers stand under no known header, and are not read",
        sheet.place(found.stray_rows[0]), found.stray_rows.size() - 1));
  }
  if (sheet.hidden_rows > 0)
    warnings.push_back(fmt::format("{} has {} hidden rows, which are read like the others",
                                   sheet.place(), sheet.hidden_rows));
  for (Block& block : found.blocks) {
    if (blocks.size() == kMostBlocks)
      throw InputError(sheet.place(),
                       fmt::format("there are more than {} blocks of numbers", kMostBlocks));
    if (!block.remarks.empty()) notes.push_back(note_on_remarks(block));
    std::vector<std::string> names = block.titles;
    if (found.blocks.size() == 1 && !settings.range) {
      if (!sheet.is_text_file()) names.push_back(sheet.name);
      if (is_only_sheet) names.push_back(Path(sheet.file).stem());
    }
    const BlockReader& reader = blocks.emplace_back(std::move(block), settings, std::move(names));
    for (const std::string& warning : reader.columns.warnings)
      warnings.push_back(fmt::format("{}: {}", reader.place(), warning));
  }
}

void TissueTables::name_blocks() {
  if (blocks.size() == 1) return;
  std::map<const Sheet*, int> counts;
  for (const BlockReader& reader : blocks) ++counts[reader.block.sheet];
  std::map<std::pair<std::string, std::string>, int> uses;
  for (BlockReader& reader : blocks) {
    const Sheet& sheet = *reader.block.sheet;
    const std::string stem = Path(sheet.file).stem();
    const bool has_sheets = sheets_.at(sheet.file).size() > 1;
    const std::string own = !has_sheets          ? stem
                            : sheets_.size() > 1 ? stem + ", " + sheet.name
                                                 : sheet.name;
    const std::vector<std::string>& titles = reader.block.titles;
    reader.name = excerpt(titles.empty() || counts[&sheet] == 1 ? own : titles[0]);
    const int use = ++uses[{reader.settings.sample, name_key(reader.name)}];
    if (use > 1) reader.name += fmt::format(" ({})", use);
  }
}

std::vector<TissueTables::SheetSummary> TissueTables::sheets() const {
  std::vector<SheetSummary> summaries;
  for (const auto& [file, sheets] : sheets_) {
    for (const Sheet& sheet : sheets) {
      if (!sheet.is_text_file())
        summaries.push_back({sheet.file, sheet.name, sheet.row_count(), sheet.is_hidden});
    }
  }
  return summaries;
}

std::string describe_columns(const Columns& columns) {
  std::vector<std::pair<std::string_view, std::vector<std::string>>> groups;
  for (const auto* const side : {&columns.amounts, &columns.loads}) {
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      for (const Column& column : (*side)[i]) {
        const std::string_view meaning = column.needs.empty() ? column.meaning(i) : "in doubt";
        if (groups.empty() || groups.back().first != meaning) groups.push_back({meaning, {}});
        groups.back().second.push_back(column.name);
      }
    }
  }
  if (!columns.unread.empty()) groups.emplace_back("not read", columns.unread);
  if (groups.empty()) return "numbers under no header";
  std::vector<std::string> parts;
  parts.reserve(groups.size());
  for (const auto& [meaning, names] : groups)
    parts.push_back(fmt::format("{}: {}", meaning, fmt::join(names, ", ")));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace auricle::io
