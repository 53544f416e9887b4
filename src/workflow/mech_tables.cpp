// What the commands say of the tables that they read.

#include "workflow/mech_tables.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "io/table/measured.hpp"
#include "workflow/mech_summary.hpp"

namespace auricle::workflow {
namespace {

/// Of blocks, tests or notes, in text for people.
constexpr std::size_t kMostTableLines = 20;

std::vector<std::string> first_table_lines(std::vector<std::string> lines) {
  if (lines.size() <= kMostTableLines) return lines;
  lines[kMostTableLines - 1] = fmt::format("... and {} more", lines.size() - kMostTableLines + 1);
  lines.resize(kMostTableLines);
  return lines;
}

/// What the blocks lack. The same lack is told once, at the first block that has it.
std::vector<std::string> needs_of_blocks(std::span<const io::BlockReader> blocks) {
  std::map<std::string_view, std::size_t> counts;
  for (const io::BlockReader& reader : blocks) {
    for (const std::string& need : reader.columns.needs) ++counts[need];
  }
  std::vector<std::string> lines;
  for (const io::BlockReader& reader : blocks) {
    for (const std::string& need : reader.columns.needs) {
      const auto untold = counts.extract(need);
      if (untold.empty()) continue;
      const std::size_t more = untold.mapped() - 1;
      lines.push_back(fmt::format("{}{}: {}", reader.place(),
                                  more > 0 ? " and " + counted(more, "other block") : "", need));
    }
  }
  return lines;
}

std::string describe_block(const io::BlockReader& reader) {
  const bool has_own_mode = !reader.columns.mode && reader.columns.needs.empty();
  return fmt::format("{}: {}{}", reader.place(),
                     has_own_mode ? fmt::format("mode {}; ", reader.mode(0).name) : "",
                     io::describe_columns(reader.columns));
}

mechanics::Interval widened(mechanics::Interval interval, double value) {
  return {std::min(interval.low, value), std::max(interval.high, value)};
}

constexpr mechanics::Interval kNoValues{INFINITY, -INFINITY};

mechanics::Interval stress_extent(const mechanics::Curve& curve,
                                  mechanics::Interval extent = kNoValues) {
  return std::accumulate(curve.stresses.begin(), curve.stresses.end(), extent, widened);
}

/// Of the stretches or shear that the rig drives.
mechanics::Interval amount_extent(const mechanics::Curve& curve) {
  mechanics::Interval extent = kNoValues;
  for (int i = 0; i < mechanics::kComponentCount; ++i) {
    if (!curve.loadings[0].mode->drives(i)) continue;
    for (const mechanics::Loading& step : curve.loadings) extent = widened(extent, step.amount[i]);
  }
  return extent;
}

std::string describe_specimens(mechanics::Specimens specimens) {
  mechanics::Interval stress = kNoValues;
  for (const mechanics::Specimen& specimen : specimens) {
    for (const mechanics::Curve& curve : specimen.curves) stress = stress_extent(curve, stress);
  }
  const mechanics::Range range = range_of({}, specimens);
  return fmt::format(
      "{} stress values in {} of {}; stretch {:.4g} to {:.4g}, free axes included; first Piola "
      "stress {:.4g} to {:.4g} kPa",
      value_count(specimens), counted(test_names(specimens).size(), "test"),
      counted(specimens.size(), "sample"), std::min({range[0].low, range[1].low, range[2].low}),
      std::max({range[0].high, range[1].high, range[2].high}), stress.low, stress.high);
}

io::Json block_json(const io::BlockReader& reader) {
  const io::Sheet& sheet = *reader.block.sheet;
  io::Json columns = io::Json::array();
  for (const auto* const side : {&reader.columns.amounts, &reader.columns.loads}) {
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      for (const io::Column& column : (*side)[i]) {
        columns.push_back(
            {{"column", io::column_letters(column.index)},
             {"name", column.name},
             {"meaning", column.needs.empty() ? io::Json(column.meaning(i)) : io::Json()},
             {"axis", i == mechanics::kShear ? io::Json() : io::Json(i + 1)}});
      }
    }
  }
  return {{"file", sheet.file},
          {"sheet", sheet.name},
          {"range", reader.block.range()},
          {"rows", reader.block.rows.size()},
          {"columns", columns},
          {"unread", reader.columns.unread}};
}

/// Adds each curve to the outcome's result and summary.
void list_curves(mechanics::Specimens specimens, Outcome& outcome) {
  io::Json& curves = outcome.result["curves"] = io::Json::array();
  std::vector<std::string> lines;
  for (const auto& [sample, own] : specimens) {
    for (const mechanics::Curve& curve : own) {
      const mechanics::Interval amount = amount_extent(curve);
      const mechanics::Interval stress = stress_extent(curve);
      const std::string_view mode = curve.loadings[0].mode->name;
      const std::string_view name = mechanics::kStressNames[curve.component];
      curves.push_back({{"sample", sample},
                        {"test", curve.test},
                        {"mode", mode},
                        {"stress", name},
                        {"steps", curve.stresses.size()},
                        {"deformation", {amount.low, amount.high}},
                        {"stress_kPa", {stress.low, stress.high}}});
      lines.push_back(
          fmt::format("{}{}{} ({}): {} steps, {} {:.4g} to {:.4g}, {} {:.4g} to {:.4g} kPa", sample,
                      sample.empty() ? "" : ", ", curve.test, mode, curve.stresses.size(),
                      curve.component == mechanics::kShear ? "shear" : "stretch", amount.low,
                      amount.high, name, stress.low, stress.high));
    }
  }
  if (lines.empty()) return;
  outcome.summary += fmt::format("{}\n  {}\n", describe_specimens(specimens),
                                 fmt::join(first_table_lines(lines), "\n  "));
}

std::vector<std::string> all_table_warnings(const io::TissueTables& tables,
                                            const io::MeasuredCurves& curves) {
  std::vector<std::string> warnings = first_table_lines(tables.warnings);
  std::ranges::move(curves.warnings(), std::back_inserter(warnings));
  return warnings;
}

}  // namespace

void note_tables(const io::TissueTables& tables, const Progress& progress) {
  std::vector<std::string> lines;
  std::ranges::transform(tables.blocks, std::back_inserter(lines), describe_block);
  for (const std::string& line : first_table_lines(lines)) progress.note(line);
  for (const std::string& line : first_table_lines(tables.notes)) progress.note(line);
}

Measurements read_measurements(io::TissueTables& tables, const std::vector<std::string>& modes,
                               const Progress& progress) {
  std::vector<const mechanics::Mode*> wanted;
  wanted.reserve(modes.size());
  for (const std::string& name : modes) wanted.push_back(&io::mode_named(name, "--modes"));
  io::MeasuredCurves curves(wanted);
  for (io::BlockReader& reader : tables.blocks) {
    reader.need_measured_curves(wanted);
    curves.add(reader);
  }
  if (curves.specimens.empty())
    throw InputError(tables.inputs[0].string(), "no row has one of the given --modes");
  note_tables(tables, progress);
  progress.note(describe_specimens(curves.specimens));
  std::vector<std::string> warnings = all_table_warnings(tables, curves);
  return {std::move(curves.specimens), std::move(warnings)};
}

Outcome inspect_table(const TableOptions& options) {
  io::TissueTables tables(options.files, options.layout);
  Outcome outcome{{{"sheets", io::Json::array()}}, ""};
  for (const auto& [file, name, rows, is_hidden] : tables.sheets()) {
    outcome.result["sheets"].push_back(
        {{"file", file}, {"name", name}, {"rows", rows}, {"hidden", is_hidden}});
  }
  io::MeasuredCurves curves({});
  for (io::BlockReader& reader : tables.blocks) {
    reader.need_measured_curves({});
    outcome.result["blocks"].push_back(block_json(reader));
    if (reader.columns.needs.empty()) curves.add(reader);
  }
  note_tables(tables,
              {.note = [&](std::string_view line) { outcome.summary.append(line) += '\n'; }});
  list_curves(curves.specimens, outcome);
  const std::vector<std::string> warnings = all_table_warnings(tables, curves);
  outcome.summary += warning_lines(warnings);
  const std::vector<std::string> needs = needs_of_blocks(tables.blocks);
  for (const std::string& need : first_table_lines(needs))
    outcome.summary += fmt::format("Needed: {}\n", need);
  if (needs.empty()) outcome.summary += "Ready for mech discover.\n";
  if (!needs.empty() && tables.blocks.size() > 1)
    outcome.summary +=
        "Options hold for every block. To pick blocks, give --sheet and --range; to treat them "
        "differently, list them in a .toml manifest.\n";
  outcome.result.update({{"notes", tables.notes}, {"warnings", warnings}, {"needed", needs}});
  return outcome;
}

}  // namespace auricle::workflow
