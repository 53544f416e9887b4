#include "io/law/export.hpp"

#include <fmt/format.h>

#include <set>

namespace auricle::io {

std::string ExportedLaw::comment(std::string_view mark) const {
  std::vector<std::string> lines{
      fmt::format("An incompressible hyperelastic law, written by Auricle {}.", AURICLE_VERSION),
      fmt::format("Energy density and stress are in {}. The energy is the sum of", unit)};
  for (const mechanics::Term& term : law.terms)
    lines.push_back("  " + mechanics::formula({{term}}));
  lines.emplace_back("Each invariant is less its value at rest, and K2 is I2^1.5.");
  if (mechanics::axes_used(active_terms(law)) > 0) {
    lines.push_back(
        fmt::format("The axes are orthogonal, and fibres bear tension {}.",
                    law.fibres == mechanics::Fibres::kBoth ? "and compression" : "only"));
  }
  if (is_tentative) lines.emplace_back("TENTATIVE: see the warnings of the run that found it.");
  if (range) lines.emplace_back("Do not trust it outside the range it was fitted on:");
  for (std::size_t i = 0; range && i < range->size(); ++i) {
    lines.push_back(fmt::format("  {} from {:.4g} to {:.4g}", mechanics::kRangeNames[i],
                                (*range)[i].low, (*range)[i].high));
  }
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{} {}\n", mark, line);
  return text;
}

std::string ExportedLaw::define_invariants(std::string_view pattern,
                                           std::string (*value)(const mechanics::Argument&,
                                                                bool)) const {
  std::set<std::string> lines;
  for (const mechanics::Term& term : law.terms) {
    const mechanics::Argument& argument = mechanics::argument_of(term.id);
    lines.insert(fmt::format(fmt::runtime(pattern), argument.base,
                             value(argument, law.fibres == mechanics::Fibres::kTension)));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace auricle::io
