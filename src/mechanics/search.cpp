#include "mechanics/search.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/threads.hpp"

namespace auricle::mechanics {
namespace {

bool fits_better(const Model& a, const Model& b) {
  return std::pair(a.error, a.terms) < std::pair(b.error, b.terms);
}

class Search {
 public:
  Search(std::span<const Moments> specimens, const SearchPlan& plan, const Progress& progress)
      : specimens_(specimens), plan_(plan), progress_(progress) {}

  std::vector<Model> run() && {
    // The required terms come in one at a time, so that each has exponents to start from.
    TermSet base = 0;
    visited_[0] = {.laws = std::vector<Law>(specimens_.size())};
    for (const TermId id : members(plan_.required)) visit({base |= only(id)});
    std::vector<TermSet> level{base};
    for (int size = size_of(base) + 1; size <= plan_.most_terms && !level.empty(); ++size) {
      const bool exhaustive = size <= plan_.exhaustive;
      level = grown(exhaustive ? level : best_of_size(size - 1, kBeamWidth));
      visit(level);
      adopt_seeds(size);
      if (!exhaustive) swap_terms(size);
    }
    std::vector<Model> models;
    for (auto& [terms, model] : visited_) {
      if (is_proper(model)) models.push_back(std::move(model));
    }
    std::ranges::sort(models, fits_better);
    return models;
  }

 private:
  static constexpr std::size_t kBeamWidth = 12;

  /// The required terms and those that carry stress. An exponential gone flat counts as its twin.
  [[nodiscard]] TermSet working_terms(const Model& model) const {
    TermSet working = plan_.required;
    TermSet flat = 0;
    for (std::size_t s = 0; s < specimens_.size(); ++s) {
      for (const Term& term : model.laws[s].terms) {
        const bool is_twin = is_flat(specimens_[s], term) && has(plan_.terms, term.id - 1);
        if (term.amplitude > 0) (is_twin ? flat : working) |= only(term.id);
      }
    }
    return working | (flat & ~working) >> 1;
  }

  /// Whether the model is its own, and not a smaller or plainer one in disguise.
  [[nodiscard]] bool is_proper(const Model& model) const {
    return model.terms != 0 && working_terms(model) == model.terms;
  }

  [[nodiscard]] std::vector<TermSet> grown(const std::vector<TermSet>& sets) const {
    std::set<TermSet> larger;
    for (const TermSet terms : sets) {
      for (const TermId id : members(plan_.terms & ~terms)) larger.insert(terms | only(id));
    }
    return {larger.begin(), larger.end()};
  }

  [[nodiscard]] std::vector<TermSet> best_of_size(int size, std::size_t count) const {
    std::vector<std::pair<double, TermSet>> ranked;
    for (const auto& [terms, model] : visited_) {
      if (size_of(terms) == size && (terms == plan_.required || is_proper(model))) {
        ranked.emplace_back(model.error, terms);
      }
    }
    std::ranges::sort(ranked);
    std::vector<TermSet> sets(std::min(count, ranked.size()));
    for (std::size_t i = 0; i < sets.size(); ++i) sets[i] = ranked[i].second;
    return sets;
  }

  /// Fits the terms from the models that lack one of them, and from `neighbour` if there is one.
  [[nodiscard]] Model fit(TermSet terms, const Model* neighbour) const {
    std::vector<const Model*> parents;
    if (neighbour != nullptr) parents.push_back(neighbour);
    for (const TermId id : members(terms)) {
      const auto parent = visited_.find(terms & ~only(id));
      if (parent != visited_.end()) parents.push_back(&parent->second);
    }
    std::vector<const Law*> donors(parents.size());
    return fit_each(specimens_.size(), terms, [&](std::size_t s) {
      for (std::size_t p = 0; p < parents.size(); ++p) donors[p] = &parents[p]->laws[s];
      return fit_terms(specimens_[s], terms, donors);
    });
  }

  void keep(Model model) {
    const auto [known, is_new] = visited_.try_emplace(model.terms);
    if (is_new || model.error < known->second.error) known->second = std::move(model);
  }

  void visit(const std::vector<TermSet>& sets, const Model* neighbour = nullptr) {
    constexpr std::size_t kBatch = 2048;  // Between chances to stop.
    for (std::size_t first = 0; first < sets.size(); first += kBatch) {
      progress_.advance(static_cast<double>(first) / static_cast<double>(sets.size()),
                        fmt::format("laws of {} terms", size_of(sets[first])));
      std::vector<Model> models(std::min(kBatch, sets.size() - first));
      parallel_for(models.size(),
                   [&](std::size_t i) { models[i] = fit(sets[first + i], neighbour); });
      for (Model& model : models) keep(std::move(model));
    }
  }

  void adopt_seeds(int size) {
    for (const Law& seed : plan_.seeds) {
      const Model model{active_terms(seed), std::vector(specimens_.size(), seed)};
      if (size_of(model.terms) != size) continue;
      const Model refitted = refit(specimens_, model);
      keep(refitted);
      // Fitted freely it may shed terms, and is then a smaller law.
      visit({working_terms(refitted)}, &refitted);
    }
  }

  void swap_terms(int size) {
    for (TermSet last = 0;;) {
      const std::vector<TermSet> best = best_of_size(size, 1);
      if (best.empty() || best[0] == last) return;
      last = best[0];
      std::vector<TermSet> smaller;
      for (const TermId id : members(last & ~plan_.required)) smaller.push_back(last & ~only(id));
      const Model neighbour = visited_.at(last);
      visit(grown(smaller), &neighbour);
    }
  }

  std::span<const Moments> specimens_;
  const SearchPlan& plan_;
  const Progress& progress_;
  std::unordered_map<TermSet, Model> visited_;
};

}  // namespace

std::vector<Model> search(std::span<const Moments> specimens, const SearchPlan& plan,
                          const Progress& progress) {
  std::vector<Moments> panel;
  for (const std::size_t s : spaced(specimens.size(), kPanelSize)) panel.push_back(specimens[s]);
  std::vector<Model> models = Search(panel, plan, progress).run();
  if (panel.size() == specimens.size()) return models;

  std::array<int, kMostTerms + 1> seen{};
  std::vector<Model> finalists;
  for (Model& model : models) {
    if (++seen[size_of(model.terms)] <= plan.finalists) finalists.push_back(std::move(model));
  }
  parallel_for(finalists.size(), [&](std::size_t i) {
    std::vector<const Law*> donors;
    for (const Law& law : finalists[i].laws) donors.push_back(&law);
    finalists[i] = fit_each(specimens.size(), finalists[i].terms, [&](std::size_t s) {
      return fit_terms(specimens[s], finalists[i].terms, donors);
    });
  });
  std::ranges::sort(finalists, fits_better);
  return finalists;
}

Model refit(std::span<const Moments> specimens, const Model& model) {
  return fit_each(specimens.size(), model.terms,
                  [&](std::size_t s) { return refine(specimens[s], model.laws[s]); });
}

}  // namespace auricle::mechanics
