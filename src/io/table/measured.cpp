#include "io/table/measured.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using mechanics::Phase;
using mechanics::Reading;

/// How far the rig has moved from rest, with its sign.
double travel(const Reading& reading) {
  const int driven = first_driven(*reading.loading.mode);
  return reading.loading.amount[driven] - mechanics::kAtRest[driven];
}

/// Rigs often count compression as positive, which would pass for tension.
void require_compression_negative(const BlockReader& reader, std::string_view test, std::size_t row,
                                  std::span<const Reading> readings) {
  const mechanics::Mode& mode = *readings[0].loading.mode;
  const Column& column = reader.columns.amounts[first_driven(mode)][0];
  if (column.quantity != Quantity::kStrain && column.quantity != Quantity::kDisplacement) return;
  const auto [least, most] = std::ranges::minmax(readings, {}, travel);
  if (!mode.is_uniaxial() || travel(most) <= std::abs(travel(least)) ||
      !reader.is_called_compression(test))
    return;
  throw InputError(
      reader.block.sheet->place(row, column.index),
      fmt::format("the test is called compression, but {} lengthens the specimen", column.name),
      fmt::format("turn the signs, as in {}",
                  reader.settings.spell("columns", "A=-displacement,B=-force")));
}

/// Steps that follow each other in one stage.
struct Leg {
  mechanics::Stage stage;
  std::span<const Reading> steps;
  /// Whether they lie in the first, or last, cycle that loads their curve to their side of rest.
  bool is_chosen = false;
};

void choose_cycles(std::span<Leg> legs, KeptRows keep) {
  std::map<std::pair<int, int>, double> farthest;
  for (const auto& [stage, steps, is_chosen] : legs) {
    if (stage.phase != Phase::kLoading) continue;
    double& far = farthest[{stage.curve, stage.cycle}];
    for (const Reading& step : steps) {
      if (const double x = travel(step); std::abs(x) > std::abs(far)) far = x;
    }
  }
  std::map<std::pair<int, bool>, int> chosen;
  for (const auto& [key, far] : farthest) {
    const auto [entry, is_first] = chosen.try_emplace({key.first, far < 0}, key.second);
    if (keep == KeptRows::kLast) entry->second = key.second;
  }
  for (Leg& leg : legs) {
    const auto [phase, curve, cycle] = leg.stage;
    leg.is_chosen =
        phase == Phase::kLoading && chosen.at({curve, farthest.at({curve, cycle}) < 0}) == cycle;
  }
}

std::vector<Leg> legs_of(std::span<const Reading> readings, KeptRows keep) {
  const std::vector<mechanics::Stage> stages = find_stages(readings);
  std::vector<Leg> legs;
  for (std::size_t begin = 0, end = 0; begin < stages.size(); begin = end) {
    while (end < stages.size() && stages[end] == stages[begin]) ++end;
    legs.push_back({stages[begin], readings.subspan(begin, end - begin)});
  }
  choose_cycles(legs, keep);
  return legs;
}

}  // namespace

std::size_t MeasuredCurves::specimen_named(std::string_view name, const BlockReader& reader) {
  const auto [known, is_new] = specimen_at_.try_emplace(name_key(name), specimens.size());
  if (is_new) specimens.push_back({std::string(name)});
  if (specimens.size() > 1 && specimen_at_.contains("")) {
    throw InputError(
        reader.place(), "some tests name their sample, and others do not",
        "name it for all, in a column 'sample' or with sample = \"NAME\" in a manifest");
  }
  if (specimens.size() > kMostSamples) {
    throw InputError(reader.place(), fmt::format("there are more than {} samples", kMostSamples),
                     "split the table");
  }
  return known->second;
}

std::vector<MeasuredCurves::Run> MeasuredCurves::find_runs(const BlockReader& reader) {
  std::vector<Run> runs;
  std::map<std::tuple<std::size_t, std::string, const mechanics::Mode*>, std::size_t> run_at;
  std::tuple<std::string_view, std::string, const mechanics::Mode*> previous;
  std::size_t at = 0;
  for (const std::size_t row : reader.block.rows) {
    const mechanics::Mode* const mode = &reader.mode(row);
    if (!modes_.empty() && std::ranges::count(modes_, mode) == 0) continue;
    if (auto labels = std::tuple(reader.sample(row), reader.test(row), mode); labels != previous) {
      const std::size_t specimen = specimen_named(reader.sample(row), reader);
      const std::string& spelled = std::get<1>(labels);
      const std::string& test =
          first_spelling_.try_emplace(name_key(spelled), spelled).first->second;
      at = run_at.try_emplace({specimen, test, mode}, runs.size()).first->second;
      if (at == runs.size()) runs.push_back({specimen, test});
      previous = std::move(labels);
    }
    runs[at].rows.push_back(row);
  }
  return runs;
}

void MeasuredCurves::add_run(const BlockReader& reader, const Run& run) {
  std::vector<Reading> readings;
  readings.reserve(run.rows.size());
  for (const std::size_t row : run.rows) readings.push_back(reader.reading(row));
  require_compression_negative(reader, run.test, run.rows[0], readings);
  const KeptRows keep = reader.settings.keep;
  const std::vector<Leg> legs = legs_of(readings, keep);
  // Curves that follow each other with no label at all are so many tests.
  const bool is_numbered =
      !reader.columns.test && !reader.columns.mode && legs.back().stage.curve > 0;
  for (const auto& [stage, steps, is_chosen] : legs) {
    const auto note = [&, count = steps.size()](Finding& finding) {
      if (finding.count == 0)
        finding.first =
            fmt::format("test '{}' of {}", excerpt(run.test), reader.block.sheet->place());
      finding.count += count;
    };
    const bool is_loading = stage.phase == Phase::kLoading;
    if (!is_loading) note(stage.phase == Phase::kHold ? holds_ : unloading_);
    if (is_loading && !is_chosen && keep == KeptRows::kLoading) note(reloading_);
    kept_inelastic_ |= !is_loading && keep == KeptRows::kAll;
    if (is_chosen || keep == KeptRows::kAll || (is_loading && keep == KeptRows::kLoading)) {
      add_readings(run.specimen,
                   is_numbered ? fmt::format("{} {}", run.test, stage.curve + 1) : run.test, steps);
    }
  }
}

void MeasuredCurves::add_readings(std::size_t specimen, const std::string& test,
                                  std::span<const Reading> readings) {
  auto& places = curves_at_[{specimen, test, readings[0].loading.mode}];
  std::vector<mechanics::Curve>& curves = specimens[specimen].curves;
  for (const Reading& reading : readings) {
    for (int i = 0; i < mechanics::kComponentCount; ++i) {
      if (std::isnan(reading.stress[i])) continue;
      if (!places[i]) {
        places[i] = curves.size();
        curves.push_back({test, i});
        curves.back().loadings.reserve(readings.size());
        curves.back().stresses.reserve(readings.size());
      }
      curves[*places[i]].loadings.push_back(reading.loading);
      curves[*places[i]].stresses.push_back(reading.stress[i]);
    }
  }
}

void MeasuredCurves::add(const BlockReader& reader) {
  reader.require_stated();
  keep_last_ = reader.settings.spell("keep", "last");
  for (const Run& run : find_runs(reader)) add_run(reader, run);
}

std::vector<std::string> MeasuredCurves::warnings() const {
  const std::string_view fate = kept_inelastic_ ? "are kept as asked" : "are left out";
  std::vector<std::string> lines;
  if (holds_.count > 0) {
    lines.push_back(
        fmt::format("these are ramp-and-hold data, which are not elastic: {} rows of hold phases "
                    "{}, first in {}; a law fitted to the ramp holds only at its speed",
                    holds_.count, fate, holds_.first));
  }
  if (unloading_.count > 0) {
    lines.push_back(fmt::format("unloading is not elastic data: {} rows of it {}, first in {}",
                                unloading_.count, fate, unloading_.first));
  }
  if (reloading_.count > 0) {
    lines.push_back(fmt::format(
        "{} is loaded more than once, and every loading is kept; after preconditioning, add {}",
        reloading_.first, keep_last_));
  }
  return lines;
}

}  // namespace auricle::io
