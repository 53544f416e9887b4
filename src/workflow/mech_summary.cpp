#include "workflow/mech_summary.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "workflow/outcome.hpp"

namespace auricle::workflow {
namespace {

using mechanics::Assessment;
using mechanics::Discovery;

/// A formula for one specimen, and only the terms for several.
std::string law_text(const mechanics::Model& model) {
  if (model.laws.size() == 1) return formula(model.laws[0]);
  std::vector<std::string> names;
  for (const auto id : mechanics::members(model.terms)) names.push_back(mechanics::term_name(id));
  return fmt::format("{}", fmt::join(names, " + "));
}

std::string law_table(std::string_view title, const std::vector<Assessment>& laws) {
  if (laws.empty()) return {};
  std::string text = fmt::format("\n{:<24}{:>6}{:>12}{:>9}  {:<8}law\n", title, "terms",
                                 "MSE kPa^2", "mean R2", "stable");
  for (const auto& [label, model, score, instability] : laws) {
    text += fmt::format("  {:<22}{:>6}{:>12.5g}{:>9.4f}  {:<8}{}\n", label,
                        mechanics::size_of(active_terms(model)), score.mse, score.mean_r2,
                        instability ? "no" : "yes", law_text(model));
  }
  return text;
}

/// A row for each curve, averaged over the specimens, and a column for each law.
std::string curve_table(const Discovery& discovery) {
  constexpr std::size_t kMostRows = 40;
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::size_t>> curves;
  for (std::size_t index = 0; const mechanics::Specimen& specimen : discovery.specimens) {
    for (const mechanics::Curve& curve : specimen.curves) {
      const auto name = fmt::format("{} {}", curve.test, mechanics::kStressNames[curve.component]);
      if (curves[name].empty()) names.push_back(name);
      curves[name].push_back(index++);
    }
  }
  std::size_t width = 22;
  for (const std::string& name : names) width = std::clamp<std::size_t>(name.size(), width, 60);
  std::vector<const Assessment*> laws{&discovery.chosen};
  std::string text = fmt::format("\n{:<{}}{:>10}", "R2 of each curve", width + 2, "chosen");
  for (const Assessment& law : discovery.by_size) {
    laws.push_back(&law);
    text += fmt::format("{:>10}", counted(mechanics::size_of(law.model.terms), "term"));
  }
  for (const std::string& name : std::span(names).first(std::min(names.size(), kMostRows))) {
    text += fmt::format("\n  {:<{}}", name, width);
    for (const Assessment* law : laws) {
      double sum = 0;
      for (const std::size_t index : curves[name]) sum += law->score.r2[index];
      text += fmt::format("{:>10.4f}", sum / static_cast<double>(curves[name].size()));
    }
  }
  return text + (names.size() > kMostRows ? "\n  and more, in result.json\n" : "\n");
}

std::string held_out_table(const Discovery& discovery) {
  if (discovery.held_out.empty()) return {};
  std::string text =
      fmt::format("\n{:<30}{:>12}{:>9}\n", "Test left out of discovery", "MSE kPa^2", "mean R2");
  for (const auto& [tests, score] : discovery.held_out) {
    const std::string more = tests.size() > 1 ? fmt::format(" and {} more", tests.size() - 1) : "";
    text += fmt::format("  {:<28}{:>12.5g}{:>9.4f}\n", tests[0] + more, score.mse, score.mean_r2);
  }
  return text;
}

std::string frequency_line(const Discovery& discovery) {
  const auto& frequency = discovery.resampling.frequency;
  std::vector<mechanics::TermId> ids = mechanics::members(discovery.searched);
  std::erase_if(ids, [&](auto id) { return frequency[id] < 0.05; });
  std::ranges::stable_sort(ids, std::greater{}, [&](auto id) { return frequency[id]; });
  std::vector<std::string> parts;
  parts.reserve(ids.size());
  for (const auto id : ids) {
    parts.push_back(fmt::format("{} {:.0f}%", mechanics::term_name(id), 100 * frequency[id]));
  }
  return parts.empty() ? ""
                       : fmt::format("\nChosen under resampling: {}\n", fmt::join(parts, ", "));
}

std::string parameter_lines(const Discovery& discovery) {
  const mechanics::Model& model = discovery.chosen.model;
  std::string text;
  if (model.laws.size() > 1) {
    for (const auto& [name, law, range] : discovery.material.samples) {
      text += fmt::format("  sample {}: {}\n", name, formula(law));
    }
    for (const auto& [id, parameter, mean, deviation, extremes] : parameter_spreads(model)) {
      text += fmt::format("  {:<14}{:<10}mean {:.4g}, SD {:.3g}, from {:.4g} to {:.4g}\n",
                          mechanics::term_name(id), parameter, mean, deviation, extremes.low,
                          extremes.high);
    }
    return text;
  }
  for (std::size_t t = 0;
       !discovery.resampling.parameters.empty() && t < model.laws[0].terms.size(); ++t) {
    const mechanics::TermId id = model.laws[0].terms[t].id;
    const auto& [amplitude, exponent] = discovery.resampling.parameters[0][t];
    text += fmt::format("  {:<14}95%: amplitude {:.4g} to {:.4g}", mechanics::term_name(id),
                        amplitude.low, amplitude.high);
    if (mechanics::is_exponential(id))
      text += fmt::format(", exponent {:.4g} to {:.4g}", exponent.low, exponent.high);
    text += '\n';
  }
  return text;
}

std::string rival_line(const Discovery& discovery) {
  const double percent = 100 * mechanics::kRivalMargin;
  if (!discovery.next_test)
    return fmt::format("No other law is within {:g}% of its error.\n", percent);
  const auto& [step, lowest, highest] = *discovery.next_test;
  return fmt::format(
      "Other laws within {:g}% of its error: {}. Test next: {}, where their {} runs from {:.3g} to "
      "{:.3g} kPa.\n",
      percent, discovery.rival_count, describe(step.loading),
      mechanics::kStressNames[step.component], lowest, highest);
}

/// The answer in two lines. The output is longer than a screen, so both its ends give it.
std::string headline(const Discovery& discovery) {
  return fmt::format(
      "{}: {}\nMean R2 {:.4f}, {}, {}, {}. The evidence follows; its intervals and any warnings "
      "are at the end.\n\n",
      discovery.material.is_tentative ? "Tentative" : "Recommended",
      law_text(discovery.chosen.model), discovery.chosen.score.mean_r2,
      discovery.chosen.instability ? "not stable" : "stable",
      counted(discovery.rival_count, "rival"), counted(discovery.warnings.size(), "warning"));
}

}  // namespace

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::vector<ParameterSpread> parameter_spreads(const mechanics::Model& model) {
  std::vector<ParameterSpread> spreads;
  const auto add = [&](mechanics::TermId id, std::string_view name,
                       const std::vector<double>& values) {
    if (values.empty()) return;
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    spreads.push_back({id,
                       name,
                       mean,
                       std::sqrt(squares / (count - 1)),
                       {std::ranges::min(values), std::ranges::max(values)}});
  };
  for (std::size_t t = 0; t < model.laws[0].terms.size(); ++t) {
    const mechanics::TermId id = model.laws[0].terms[t].id;
    std::vector<double> amplitudes;
    std::vector<double> exponents;
    for (const mechanics::Law& law : model.laws) {
      amplitudes.push_back(law.terms[t].amplitude);
      if (mechanics::is_exponential(id) && amplitudes.back() > 0)
        exponents.push_back(law.terms[t].exponent);
    }
    add(id, "amplitude", amplitudes);
    add(id, "exponent", exponents);
  }
  return spreads;
}

std::vector<std::string> material_warnings(const mechanics::Material& material) {
  if (!material.is_tentative) return {};
  return {"the law is tentative; the warnings of the run that found it say why"};
}

std::string summarise(const Discovery& discovery) {
  const Assessment& chosen = discovery.chosen;
  std::string text = headline(discovery);
  text += fmt::format(
      "Library {}, {} terms. Energies are in kPa, and each invariant is less its value at rest. "
      "I4_1 is I4 along axis 1, and K2 is I2^1.5.\n",
      mechanics::kLibraryNames.at(static_cast<int>(discovery.library)),
      mechanics::size_of(discovery.searched));
  text += law_table("Best of each size", discovery.by_size) +
          law_table("Network", discovery.network_path) +
          law_table("Classic laws", discovery.classics) + law_table("Rivals", discovery.rivals) +
          curve_table(discovery) + held_out_table(discovery) + frequency_line(discovery);
  text += fmt::format(
      "\n{} ({}):\n  {}{}\n{}MSE {:.5g} kPa^2, mean R2 {:.4f}, {}.\n{}",
      discovery.material.is_tentative ? "Tentative, see the warnings" : "Recommended",
      discovery.criterion, chosen.model.laws.size() > 1 ? "all samples at once: " : "",
      formula(discovery.material.law), parameter_lines(discovery), chosen.score.mse,
      chosen.score.mean_r2, chosen.instability ? "not stable" : "stable", rival_line(discovery));
  return text + warning_lines(discovery.warnings);
}

}  // namespace auricle::workflow
