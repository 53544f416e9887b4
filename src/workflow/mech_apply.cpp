// The commands that use a saved law.

#include <map>

#include "io/law/export.hpp"
#include "io/law/law_file.hpp"
#include "io/table/answer_table.hpp"
#include "io/text.hpp"
#include "workflow/mech_tables.hpp"
#include "workflow/run_folder.hpp"

namespace auricle::workflow {
namespace {

using Sample = mechanics::Material::Sample;

/// Finds a material's samples by name.
class SampleIndex {
 public:
  explicit SampleIndex(const mechanics::Material& material) {
    for (const Sample& sample : material.samples) samples_[io::name_key(sample.name)] = &sample;
  }

  [[nodiscard]] const Sample* find(std::string_view name) const {
    const auto found = samples_.find(io::name_key(name));
    return found == samples_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::string, const Sample*> samples_;
};

io::Path law_file(const io::Path& given) {
  return is_directory(given) ? given / "law.json" : given;
}

/// A spreadsheet refuses text under a workbook's name.
void require_text_name(const io::Path& output) {
  const std::string ending = io::name_key(output.extension().string());
  if (ending != ".xlsx" && ending != ".xls") return;
  throw InputError(output.string(), "predictions are written as text", "end the name in .csv");
}

/// Adds the row with the law's answer, and returns the deformation.
mechanics::Loading answer_row(io::AnswerTable& table, const io::BlockReader& reader,
                              std::size_t row, const mechanics::Law& law, bool load_controlled) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(reader.block.sheet->place(row), cause,
                     "stay nearer the range that the law was fitted on");
  };
  const std::optional<mechanics::Loading> loading =
      load_controlled ? carry(law, reader.load(row)) : reader.loading(row);
  if (!loading) refuse("no deformation was found at which the law carries this load");
  table.copy_row(reader, row);
  if (load_controlled) {
    table.set_amounts(*loading->mode, settle(law, *loading));
    return *loading;
  }
  table.set_stresses(*loading, [&](int component) {
    const double value = stress(law, *loading, component);
    if (!std::isfinite(value)) refuse("the law's stress overflows");
    return value;
  });
  return *loading;
}

/// What befell the rows of a prediction.
struct PredictionTally {
  std::size_t rows = 0;
  std::size_t load_controlled = 0;
  std::size_t by_all = 0;
  std::vector<std::size_t> outside_lines;
  std::string first_outside;

  void add_outside(const io::Sheet& sheet, std::size_t row, std::string_view excess) {
    if (outside_lines.empty()) first_outside = fmt::format("at {} {}", sheet.place(row), excess);
    outside_lines.push_back(sheet.line(row));
  }
};

PredictionTally answer_rows(io::AnswerTable& table, std::span<const io::BlockReader> blocks,
                            const mechanics::Material& material, bool load_controlled,
                            const Progress& progress) {
  const Sample all{.law = material.law, .range = material.range};
  const SampleIndex samples(material);
  double count = 0;
  for (const io::BlockReader& reader : blocks)
    count += static_cast<double>(reader.block.rows.size());
  PredictionTally tally;
  for (const io::BlockReader& reader : blocks) {
    for (const std::size_t row : reader.block.rows) {
      if (tally.rows++ % 4096 == 0)
        progress.advance(static_cast<double>(tally.rows) / count, "predicting");
      const Sample* const own = material.samples.empty() ? &all : samples.find(reader.sample(row));
      const auto& [name, law, range] = own != nullptr ? *own : all;
      const bool is_load = load_controlled || !reader.is_deformed(row);
      const mechanics::Loading loading = answer_row(table, reader, row, law, is_load);
      tally.load_controlled += static_cast<std::size_t>(is_load);
      tally.by_all += static_cast<std::size_t>(own == nullptr);
      if (const auto excess = range ? outside(*range, law, loading) : std::nullopt) {
        tally.add_outside(*reader.block.sheet, row, *excess);
      }
    }
  }
  return tally;
}

std::string generate(const io::ExportedLaw& exported, ExportTarget target) {
  constexpr std::array kWriters{io::to_abaqus_subroutine, io::to_abaqus_table, io::to_felupe,
                                io::to_c};
  return kWriters.at(static_cast<int>(target))(exported);
}

}  // namespace

Outcome mech_predict(const MechPredictOptions& options, const Progress& progress) {
  require_distinct(options.output, law_file(options.law));
  const mechanics::Material material = io::read_material(law_file(options.law));
  const io::TissueTables tables(options.data.files, options.data.layout);
  for (const io::Path& input : tables.inputs) require_distinct(options.output, input);
  require_text_name(options.output);
  for (const io::BlockReader& reader : tables.blocks) reader.require_stated();
  note_tables(tables, progress);

  io::AnswerTable table(tables.blocks);
  const auto [count, load_controlled, by_all, outside_lines, first_outside] =
      answer_rows(table, tables.blocks, material, options.load_controlled, progress);
  io::write_file(options.output, table.text());

  std::vector<std::string> warnings = tables.warnings;
  if (!outside_lines.empty()) {
    warnings.push_back(
        fmt::format("{} of {} rows lie outside the fitted range, where the law may be far off; {}",
                    outside_lines.size(), count, first_outside));
  }
  if (by_all > 0) {
    warnings.push_back(fmt::format(
        "{} rows name no fitted sample, and got the law of all samples at once", by_all));
  }
  std::string summary = fmt::format(
      "Wrote {} rows to {}: {} with the law's stresses, {} with its stretches under a load.\n",
      count, options.output.string(), count - load_controlled, load_controlled);
  summary += warning_lines(warnings);
  return {{{"output", options.output.string()},
           {"rows", count},
           {"separator", std::string{table.separator}},
           {"decimal_mark", std::string{table.decimal_mark}},
           {"load_controlled", load_controlled},
           {"lines_outside_range", outside_lines},
           {"warnings", warnings}},
          summary};
}

Outcome mech_export(const MechExportOptions& options) {
  require_distinct(options.output, law_file(options.law));
  const mechanics::Material material = io::read_material(law_file(options.law));
  const double kilopascals = io::kilopascals_in(options.unit, "--unit");
  io::ExportedLaw exported{material.law, options.unit, material.range};
  if (options.sample) {
    const Sample* const sample = SampleIndex(material).find(*options.sample);
    if (sample == nullptr) {
      throw InputError("--sample",
                       fmt::format("{} has no sample '{}'", options.law.string(), *options.sample));
    }
    exported = {sample->law, options.unit, sample->range};
  }
  std::erase_if(exported.law.terms,
                [](const mechanics::Term& term) { return term.amplitude == 0; });
  for (mechanics::Term& term : exported.law.terms) term.amplitude /= kilopascals;
  io::write_file(options.output, generate(exported, options.target));

  Outcome outcome{{{"output", options.output.string()}, {"stress_unit", options.unit}},
                  fmt::format("Wrote {}, with stress in {}; --unit changes that.\n",
                              options.output.string(), options.unit)};
  if (options.target == ExportTarget::kAbaqus) {
    const std::string block = io::abaqus_input_block(exported.law);
    outcome.result["input_block"] = block;
    outcome.summary +=
        "Put this in Abaqus's input file, and give the section orientation=AURICLE_AXES and hybrid "
        "elements:\n" +
        block;
  }
  return outcome;
}

}  // namespace auricle::workflow
