#include "mechanics/selection.hpp"

#include <algorithm>

#include "mechanics/assessment.hpp"

namespace auricle::mechanics {

Selection::Selection(Discovery& result, const DiscoveryOptions& options, int supported,
                     const Progress& progress)
    : result_(result),
      options_(options),
      progress_(progress),
      specimens_(result.specimens),
      blank_(specimens_.size(), Law{.fibres = options.fibres}),
      study_(specimens_, result.searched, blank_),
      criterion_(study_.moments, value_count(specimens_)) {
  plan_search(supported);
  if (is_network()) train_path();
  search_and_choose();
}

void Selection::plan_search(int supported) {
  constexpr int kUsualMostTerms = 6;
  TermSet strained = 0;
  for (const Moments& moments : study_.moments) strained |= moments.columns.strained;
  if (const TermSet idle = result_.searched & ~strained; idle != 0) {
    if (strained == 0) throw InputError(options_.source, explain_unstrained(idle));
    // Only a library that was asked for promises terms beyond the tests.
    if (options_.library || (idle & options_.include) != 0) result_.determined = false;
    result_.warnings.push_back(explain_unstrained(idle));
  }
  result_.searched = strained;
  plan_ = {.terms = strained, .required = options_.include & strained};
  const int wanted = options_.terms.value_or(std::max(kUsualMostTerms, size_of(plan_.required)));
  plan_.most_terms = std::min({wanted, supported, kMostTerms});
  if (supported < std::min(wanted, plan_.exhaustive)) {
    result_.doubt(fmt::format("the points support at most {} terms; add load steps", supported));
  }
  if (auto ambiguity = find_ambiguity(specimens_, strained)) result_.doubt(*ambiguity);
}

Law Selection::train(const Moments& moments, double alpha) const {
  // The paper's loss adds a row's squared errors, and averages over the rows.
  const double error_scale = values_per_row(specimens_[0]);
  return train_network(moments, plan_.terms, error_scale, alpha, options_.network, options_.seed);
}

void Selection::train_path() {
  const std::vector<double>& alphas = options_.network.alphas;
  for (std::size_t i = 0; i < alphas.size(); ++i) {
    progress_.advance(static_cast<double>(i) / static_cast<double>(alphas.size()), "training");
    Law law = train(study_.moments[0], alphas[i]);
    for (int pass = 0; pass < 2 && moves_free_faces(specimens_, {&law, 1}); ++pass) {
      law = train(Design(specimens_, plan_.terms, law).moments(), alphas[i]);
    }
    const int size = size_of(active_terms(law));
    if (!options_.terms) plan_.most_terms = std::clamp(size, plan_.most_terms, kMostTerms);
    plan_.seeds.push_back(law);
    result_.network_path.push_back(
        assess(specimens_, {active_terms(law), {law}}, fmt::format("alpha {:g}", alphas[i])));
  }
}

void Selection::search_and_choose() {
  constexpr int kMostPasses = 3;
  bool faces_moved = false;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    ranking_.update(search(study_.moments, plan_, progress_), faces_moved);
    if (models().empty()) refuse_sign(specimens_[0]);
    choose();
    const std::vector<Law>& laws = result_.chosen.model.laws;
    for (std::size_t s = 0; s < laws.size(); ++s) {
      if (active_terms(laws[s]) == 0) refuse_sign(specimens_[s]);
    }
    const bool moves = moves_free_faces(specimens_, laws);
    if (moves || faces_moved) study_ = Study(specimens_, plan_.terms, laws);
    if (!moves) return;
    faces_moved = true;
  }
}

void Selection::choose() {
  result_.criterion =
      options_.terms
          ? fmt::format("the best fit of at most {} terms", *options_.terms)
          : fmt::format("the best stable law, if each parameter must lower the error by {:.0f}%",
                        100 * criterion_.price());
  if (is_network()) return choose_alpha();
  const Model* model = options_.terms ? nullptr : ranking_.first([&](const Model& candidate) {
    progress_.advance(1, "checking stability");
    return !material_instability(specimens_, candidate);
  });
  const bool is_stable = model != nullptr;
  if (!is_stable) model = ranking_.first([](const Model&) { return true; });
  result_.chosen = assess(specimens_, *model);
  if (!is_stable) result_.chosen.instability = material_instability(specimens_, *model);
}

void Selection::choose_alpha() {
  const auto order = [&](const Assessment& trained) {
    const int size = size_of(trained.model.terms);
    return std::tuple(size == 0 || size > std::min(options_.terms.value_or(size), kMostTerms),
                      !options_.terms && trained.instability, rank(trained.model));
  };
  const auto best = std::ranges::min_element(result_.network_path, {}, order);
  if (std::get<0>(order(*best))) {
    throw InputError("--alpha",
                     fmt::format("no value left the network with 1 to {} terms",
                                 std::min(options_.terms.value_or(kMostTerms), kMostTerms)),
                     "larger values give fewer terms");
  }
  alpha_ = options_.network.alphas[best - result_.network_path.begin()];
  result_.chosen = *best;
}

void Selection::refuse_sign(const Specimen& specimen) const {
  throw InputError(options_.source + (specimen.name.empty() ? "" : ": sample " + specimen.name),
                   "no law with positive stiffness fits these stresses",
                   "stress must rise with stretch: check its sign and the columns' names, and if "
                   "compression counts as positive turn it, as in --columns B=-stress");
}

double Selection::rank(const Model& model) const {
  if (!options_.terms) return criterion_(model);
  return std::log(criterion_.resolved(model.error)) + 1e-6 * parameter_count(model.terms);
}

std::vector<Law> Selection::rediscover(std::span<const Moments> moments) const {
  if (is_network()) return {train(moments[0], alpha_)};
  const auto found = search(moments, {.terms = plan_.terms,
                                      .required = plan_.required,
                                      .most_terms = size_of(result_.chosen.model.terms),
                                      .exhaustive = 2,
                                      .finalists = 4});
  return found.empty() ? blank_ : found[0].laws;
}

}  // namespace auricle::mechanics
