#include <algorithm>
#include <map>

#include "core/blocks.hpp"
#include "io/law/law_file.hpp"
#include "io/table/answer_table.hpp"
#include "io/text.hpp"
#include "workflow/mech_summary.hpp"
#include "workflow/mech_tables.hpp"
#include "workflow/run_folder.hpp"

namespace auricle::workflow {
namespace {

using Sample = mechanics::Material::Sample;

/// A spreadsheet refuses text under a workbook's name.
void require_text_name(const io::Path& output) {
  const std::string ending = io::ending_of(output);
  if (ending != ".xlsx" && ending != ".xls") return;
  throw InputError(output.string(), "predictions are written as text", "end the name in .csv");
}

/// A row of a table, and what a law makes of it.
struct Question {
  const Sample* sample = nullptr;
  std::optional<mechanics::Load> load;  ///< If the row is load-controlled.
  std::optional<mechanics::Loading> loading;
  mechanics::Components answer{};  ///< Stretches and shear under a load, or else stresses.
  std::optional<mechanics::Excess> excess;

  void solve() {
    const auto& [name, law, range] = *sample;
    if (load) loading = carry(law, *load);
    if (!loading) return;
    if (load) answer = settle(law, *loading);
    for (int i = 0; !load && i < mechanics::kComponentCount; ++i) {
      if (loading->mode->measures(i)) answer[i] = stress(law, *loading, i);
    }
    if (range) excess = outside(*range, law, *loading);
  }
};

/// Answers the rows of blocks in a table, and counts what befell them.
class Predictor {
 public:
  Predictor(const mechanics::Material& material, bool always_under_load, io::AnswerTable& table)
      : all_{.law = material.law, .range = material.range},
        always_under_load_(always_under_load),
        table_(table) {
    for (const Sample& sample : material.samples) samples_[io::name_key(sample.name)] = &sample;
  }

  void answer(const io::BlockReader& reader, std::span<const std::size_t> rows) {
    std::vector<Question> questions(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) ask(reader, rows[i], questions[i]);
    parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) questions[i].solve();
    });
    for (std::size_t i = 0; i < rows.size(); ++i) record(reader, rows[i], questions[i]);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> lines;
    if (!outside_lines.empty()) {
      lines.push_back(fmt::format(
          "{} of {} rows lie outside the fitted range, where the law may be far off; {}",
          outside_lines.size(), row_count, first_outside_));
    }
    if (by_all_ > 0) {
      lines.push_back(fmt::format(
          "{} rows name no fitted sample, and got the law of all samples at once", by_all_));
    }
    return lines;
  }

  std::size_t row_count = 0;
  std::size_t under_load = 0;
  std::vector<std::size_t> outside_lines;

 private:
  const Sample& sample_of(const io::BlockReader& reader, std::size_t row) {
    if (samples_.empty()) return all_;
    const auto own = samples_.find(io::name_key(reader.sample(row)));
    if (own != samples_.end()) return *own->second;
    ++by_all_;
    return all_;
  }

  void ask(const io::BlockReader& reader, std::size_t row, Question& question) {
    question.sample = &sample_of(reader, row);
    if (always_under_load_ || !reader.is_deformed(row)) {
      question.load = reader.load(row);
    } else {
      question.loading = reader.loading(row);
    }
  }

  void record(const io::BlockReader& reader, std::size_t row, const Question& question) {
    const auto& [sample, load, loading, answer, excess] = question;
    const io::Sheet& sheet = *reader.block.sheet;
    if (!loading || !std::ranges::all_of(answer, [](double x) { return std::isfinite(x); })) {
      throw InputError(sheet.place(row),
                       load ? "no deformation was found at which the law carries this load"
                            : "the law's stress overflows",
                       "stay nearer the range that the law was fitted on");
    }
    ++row_count;
    if (load) {
      ++under_load;
      table_.add_amounts(reader, row, *loading->mode, answer);
    } else {
      table_.add_stresses(reader, row, *loading, answer);
    }
    if (!excess) return;
    if (outside_lines.empty()) {
      first_outside_ = fmt::format(
          "at {} {} is {:.5g}, and the law was fitted from {:.5g} to {:.5g}", sheet.place(row),
          excess->name, excess->value, excess->fitted.low, excess->fitted.high);
    }
    outside_lines.push_back(sheet.line(row));
  }

  Sample all_;
  std::map<std::string, const Sample*> samples_;
  bool always_under_load_;
  io::AnswerTable& table_;
  std::size_t by_all_ = 0;
  std::string first_outside_;
};

void answer_blocks(Predictor& predictor, std::span<const io::BlockReader> blocks,
                   const Progress& progress) {
  constexpr std::size_t kBatch = 4096;
  double count = 0;
  for (const io::BlockReader& reader : blocks)
    count += static_cast<double>(reader.block.rows.size());
  for (const io::BlockReader& reader : blocks) {
    const std::span rows = reader.block.rows;
    for (std::size_t first = 0; first < rows.size(); first += kBatch) {
      progress.advance(static_cast<double>(predictor.row_count) / count, "predicting");
      predictor.answer(reader, rows.subspan(first, std::min(kBatch, rows.size() - first)));
    }
  }
}

}  // namespace

Outcome mech_predict(const MechPredictOptions& options, const Progress& progress) {
  const io::Path law = io::law_file_at(options.law);
  require_distinct(options.output, law);
  const mechanics::Material material = io::read_material(law);
  const io::TissueTables tables(options.data.files, options.data.layout);
  for (const io::Path& input : tables.inputs) require_distinct(options.output, input);
  require_text_name(options.output);
  for (const io::BlockReader& reader : tables.blocks) reader.require_stated();
  note_tables(tables, progress);

  io::AnswerTable table(tables.blocks);
  Predictor predictor(material, options.load_controlled, table);
  answer_blocks(predictor, tables.blocks, progress);
  const std::string separator{table.separator};
  const std::string decimal_mark{table.decimal_mark};
  io::write_file(options.output, std::move(table).text());

  std::vector<std::string> warnings = material_warnings(material);
  std::ranges::copy(tables.warnings, std::back_inserter(warnings));
  std::ranges::move(predictor.warnings(), std::back_inserter(warnings));
  const std::size_t count = predictor.row_count;
  const std::size_t load_controlled = predictor.under_load;
  std::string summary = fmt::format(
      "Wrote {} rows to {}: {} with the law's stresses, {} with its stretches under a load.\n",
      count, options.output.string(), count - load_controlled, load_controlled);
  summary += warning_lines(warnings);
  return {{{"output", options.output.string()},
           {"rows", count},
           {"separator", separator},
           {"decimal_mark", decimal_mark},
           {"load_controlled", load_controlled},
           {"lines_outside_range", predictor.outside_lines},
           {"warnings", warnings}},
          summary};
}

}  // namespace auricle::workflow
