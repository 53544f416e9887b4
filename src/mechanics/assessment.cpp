#include "mechanics/assessment.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "mechanics/stability.hpp"

namespace auricle::mechanics {
namespace {

/// How many load steps the stability check starts from.
constexpr std::size_t kCheckedSteps = 60;

/// One law for all the specimens.
Law pooled_law(Specimens specimens, const Model& model) {
  return model.laws.size() == 1 ? model.laws[0] : fit_exactly(specimens, model.laws[0]).law;
}

}  // namespace

std::optional<std::string> panel_instability(Specimens specimens, const Model& model,
                                             std::size_t most_specimens) {
  const std::size_t steps = std::max<std::size_t>(kCheckedSteps / specimens.size(), 10);
  for (const std::size_t s : spaced(specimens.size(), most_specimens)) {
    auto where = find_instability(model.laws[s], spread_steps(specimens.subspan(s, 1), steps));
    if (where) return where;
  }
  return std::nullopt;
}

std::optional<std::string> material_instability(Specimens specimens, const Model& model) {
  auto where = panel_instability(specimens, model, specimens.size());
  if (where || specimens.size() == 1) return where;
  return find_instability(pooled_law(specimens, model), spread_steps(specimens, kCheckedSteps));
}

Assessment assess(Specimens specimens, Model model, std::string label) {
  Score scored = score(specimens, model.laws);
  model.error = scored.error;
  auto where = panel_instability(specimens, model);
  return {std::move(label), std::move(model), std::move(scored), std::move(where)};
}

std::vector<Assessment> assess_all(Specimens specimens, std::span<const Model* const> models) {
  std::vector<Assessment> all(models.size());
  parallel_for(all.size(), [&](std::size_t i) { all[i] = assess(specimens, *models[i]); });
  return all;
}

std::vector<Assessment> assess_classics(Specimens specimens, Fibres fibres) {
  const std::vector<Law> blank(specimens.size(), Law{.fibres = fibres});
  std::vector<Assessment> classics(kClassicLaws.size());
  parallel_for(kClassicLaws.size(), [&](std::size_t i) {
    const TermSet terms = kClassicLaws[i].term_set();
    const auto found = search(Study(specimens, terms, blank).moments, {.terms = terms});
    Model model = found.empty() ? Model{.laws = blank} : found[0];
    if (moves_free_faces(specimens, model.laws)) balance(specimens, model);
    classics[i] = assess(specimens, model, std::string(kClassicLaws[i].name));
  });
  return classics;
}

Material material_of(Specimens specimens, const Model& model) {
  const std::vector<Law>& laws = model.laws;
  Material material;
  material.law = pooled_law(specimens, model);
  material.range = range_of(material.law, specimens);
  for (std::size_t s = 0; laws.size() > 1 && s < laws.size(); ++s) {
    material.samples.push_back(
        {specimens[s].name, laws[s], range_of(laws[s], specimens.subspan(s, 1))});
  }
  return material;
}

}  // namespace auricle::mechanics
