#include "mechanics/discovery.hpp"

#include <algorithm>

#include "mechanics/assessment.hpp"
#include "mechanics/held_out.hpp"
#include "mechanics/resampling.hpp"
#include "mechanics/selection.hpp"

namespace auricle::mechanics {
namespace {

Specimen pooled(std::vector<Specimen> specimens) {
  Specimen all;
  for (Specimen& one : specimens) std::ranges::move(one.curves, std::back_inserter(all.curves));
  return all;
}

/// The best model of each size, while more terms fit better.
std::vector<const Model*> best_of_each_size(const Selection& selection) {
  const Criterion& criterion = selection.criterion();
  std::vector<const Model*> best;
  double to_beat = INFINITY;
  for (int size = 1; size <= selection.plan().most_terms; ++size) {
    const Model* leader = nullptr;
    for (const Model& model : selection.models()) {
      if (size_of(model.terms) != size || criterion.resolved(model.error) >= to_beat) continue;
      to_beat = criterion.resolved(model.error);
      leader = &model;
    }
    if (leader != nullptr) best.push_back(leader);
  }
  return best;
}

void find_rivals(const Selection& selection, Discovery& result) {
  constexpr std::size_t kListed = 8;
  constexpr std::size_t kCompared = 64;
  const Specimens specimens = result.specimens;
  const Model& chosen = result.chosen.model;
  const int most_terms = std::max(size_of(chosen.terms), selection.plan().exhaustive);
  std::vector<const Model*> rivals;
  for (const Model& model : selection.models()) {
    if (model.terms != chosen.terms && size_of(model.terms) <= most_terms &&
        model.error <= (1 + kRivalMargin) * selection.criterion().resolved(chosen.error)) {
      rivals.push_back(&model);
    }
  }
  result.rival_count = rivals.size();
  if (rivals.empty()) return;
  std::vector<Law> laws{chosen.laws[0]};
  for (const std::size_t i : spaced(rivals.size(), kCompared)) laws.push_back(rivals[i]->laws[0]);
  result.next_test = most_telling_test(specimens.first(1), selection.plan().terms, laws);
  rivals.resize(std::min(rivals.size(), kListed));
  result.rivals = assess_all(specimens, rivals);
}

/// The models that a resample might recommend.
Shortlist shortlist_of(const Selection& selection, const Assessment& chosen,
                       const DiscoveryOptions& options) {
  const std::vector<Model>& models = selection.models();
  const Specimens specimens = selection.study().specimens;
  const bool must_be_stable = !options.terms && !selection.is_network() && !chosen.instability;
  const auto place_of = [&models](const Model& model) -> std::size_t {
    return std::ranges::find(models, model.terms, &Model::terms) - models.begin();
  };
  // The laws ahead of the chosen one were found unstable.
  const std::size_t first = must_be_stable ? place_of(chosen.model) : 0;
  // The more specimens agree, the fewer laws have a chance of being chosen.
  const std::size_t count = std::clamp<std::size_t>(256 / specimens.size(), 4, 32);
  Shortlist shortlist{.rank = std::bind_front(&Selection::rank, &selection)};
  for (std::size_t i = 0; i < std::min(first + count, models.size()); ++i) {
    if (i < count || i >= first) shortlist.models.push_back(models[i]);
  }
  shortlist.is_eligible = [=](const Model& model) {
    return !must_be_stable || (place_of(model) >= first && !panel_instability(specimens, model));
  };
  return shortlist;
}

void judge(const Selection& selection, Discovery& result) {
  const Assessment& chosen = result.chosen;
  const Model& leader = selection.models()[0];
  if (chosen.instability) {
    result.warnings.push_back(
        fmt::format("the law is not elliptic {}, so a solver may fail there; the default search "
                    "recommends only stable laws",
                    *chosen.instability));
  }
  if (!selection.is_network() &&
      chosen.model.error > 2 * selection.criterion().resolved(leader.error)) {
    result.warnings.push_back(fmt::format(
        "a law that is not stable fits much better; --terms {} gives it", size_of(leader.terms)));
  }
  if (!(chosen.score.mean_r2 > 0.5)) {
    result.doubt(
        fmt::format("the law explains little of the data (mean R2 {:.2f}); check the columns, "
                    "or try --weight curve or a larger --library",
                    chosen.score.mean_r2));
  }
  for (const TermId id : members(selection.plan().required & ~active_terms(result.material.law))) {
    result.warnings.push_back(fmt::format("the included {} is fitted as zero", term_name(id)));
  }
}

}  // namespace

Discovery discover(std::vector<Specimen> specimens, const DiscoveryOptions& options,
                   const Progress& progress) {
  check(options);
  Discovery result;
  if (options.method == Method::kNetwork && specimens.size() > 1) {
    specimens = {pooled(std::move(specimens))};
    result.warnings.emplace_back(
        "the network fits one law to all the samples; the search gives each its own parameters");
  }
  const int supported = supported_terms(specimens, options.source);
  set_weights(specimens, options.weighting);
  result.library = options.library.value_or(identifiable_library(specimens));
  result.searched = allowed_terms(result.library, options);
  if (result.searched == 0) throw InputError("--exclude", "leaves no term in the library");
  result.specimens = std::move(specimens);

  const Selection selection(result, options, supported, progress);
  result.material = material_of(result.specimens, result.chosen.model);
  result.by_size = assess_all(result.specimens, best_of_each_size(selection));
  result.classics = assess_classics(result.specimens, options.fibres);
  find_rivals(selection, result);
  progress.advance(0, "resampling");
  result.resampling =
      resample(selection.study(), result.chosen.model,
               shortlist_of(selection, result.chosen, options), options.resamples, options.seed);
  if (options.resamples > 0) {
    result.held_out = leave_tests_out(
        selection.study(), std::bind_front(&Selection::rediscover, &selection), progress);
  }
  judge(selection, result);
  result.material.is_tentative = !result.determined || result.chosen.instability;
  return result;
}

}  // namespace auricle::mechanics
