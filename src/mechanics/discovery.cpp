#include "mechanics/discovery.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "mechanics/assessment.hpp"
#include "mechanics/ranking.hpp"

namespace auricle::mechanics {
namespace {

constexpr int kUsualMostTerms = 6;

/// One run of `discover`. Each step fills in its part of the result.
class Discoverer {
 public:
  Discoverer(Discovery& result, const DiscoveryOptions& options, const Progress& progress)
      : result_(result),
        options_(options),
        progress_(progress),
        specimens_(result.specimens),
        blank_(specimens_.size(), Law{.fibres = options.fibres}),
        study_(specimens_, result.searched, blank_),
        criterion_(study_.moments, value_count(specimens_)) {}

  void run(int supported) {
    plan_search(supported);
    if (is_network()) train_path();
    search_and_choose();
    result_.material = material_of(specimens_, result_.chosen.model);
    assess_sizes();
    result_.classics = assess_classics(specimens_, options_.fibres);
    find_rivals();
    estimate_uncertainty();
    judge();
  }

 private:
  [[nodiscard]] bool is_network() const { return options_.method == Method::kNetwork; }

  [[nodiscard]] const std::vector<Model>& models() const { return ranking_.models(); }

  void doubt(std::string warning) {
    result_.determined = false;
    result_.warnings.push_back(std::move(warning));
  }

  [[noreturn]] void refuse_sign(const Specimen& specimen) const {
    throw InputError(options_.source + (specimen.name.empty() ? "" : ": sample " + specimen.name),
                     "no law with positive stiffness fits these stresses",
                     "stress must rise with stretch: check its sign and the columns' names, and if "
                     "compression counts as positive turn it, as in --columns B=-stress");
  }

  void plan_search(int supported) {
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
      doubt(fmt::format("the points support at most {} terms; add load steps", supported));
    }
    if (auto ambiguity = find_ambiguity(specimens_, strained)) doubt(*ambiguity);
  }

  [[nodiscard]] Law train(const Moments& moments, double alpha) const {
    // The paper's loss adds a row's squared errors, and averages over the rows.
    const double error_scale = values_per_row(specimens_[0]);
    return train_network(moments, plan_.terms, error_scale, alpha, options_.network, options_.seed);
  }

  void train_path() {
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

  /// Where free faces depend on the law, the search is repeated around the law that it led to.
  void search_and_choose() {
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

  /// The lower, the sooner chosen. Parameters only break ties where the size was given.
  [[nodiscard]] double rank(const Model& model) const {
    if (!options_.terms) return criterion_(model);
    return std::log(criterion_.resolved(model.error)) + 1e-6 * parameter_count(model.terms);
  }

  void assess_sizes() {
    std::vector<const Model*> best;
    double to_beat = INFINITY;
    for (int size = 1; size <= plan_.most_terms; ++size) {
      const Model* leader = nullptr;
      for (const Model& model : models()) {
        if (size_of(model.terms) != size || criterion_.resolved(model.error) >= to_beat) continue;
        to_beat = criterion_.resolved(model.error);
        leader = &model;
      }
      if (leader != nullptr) best.push_back(leader);
    }
    result_.by_size = assess_all(specimens_, best);
  }

  void choose() {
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

  void choose_alpha() {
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

  void find_rivals() {
    constexpr std::size_t kListed = 8;
    constexpr std::size_t kCompared = 64;
    const Model& chosen = result_.chosen.model;
    const int most_terms = std::max(size_of(chosen.terms), plan_.exhaustive);
    std::vector<const Model*> rivals;
    for (const Model& model : models()) {
      if (model.terms != chosen.terms && size_of(model.terms) <= most_terms &&
          model.error <= (1 + kRivalMargin) * criterion_.resolved(chosen.error)) {
        rivals.push_back(&model);
      }
    }
    result_.rival_count = rivals.size();
    if (rivals.empty()) return;
    std::vector<Law> laws{chosen.laws[0]};
    for (const std::size_t i : spaced(rivals.size(), kCompared)) laws.push_back(rivals[i]->laws[0]);
    result_.next_test = most_telling_test(specimens_.first(1), plan_.terms, laws);
    rivals.resize(std::min(rivals.size(), kListed));
    result_.rivals = assess_all(specimens_, rivals);
  }

  /// From nothing, so that the test left out has no say in the terms.
  [[nodiscard]] std::vector<Law> rediscover(std::span<const Moments> moments) const {
    if (is_network()) return {train(moments[0], alpha_)};
    const auto found = search(moments, {.terms = plan_.terms,
                                        .required = plan_.required,
                                        .most_terms = size_of(result_.chosen.model.terms),
                                        .exhaustive = 2,
                                        .finalists = 4});
    return found.empty() ? blank_ : found[0].laws;
  }

  void estimate_uncertainty() {
    const bool must_be_stable = !options_.terms && !is_network() && !result_.chosen.instability;
    const auto place_of = [&](const Model& model) -> std::size_t {
      return std::ranges::find(models(), model.terms, &Model::terms) - models().begin();
    };
    // The laws ahead of the chosen one were found unstable.
    const std::size_t first = must_be_stable ? place_of(result_.chosen.model) : 0;
    // The more specimens agree, the fewer laws have a chance of being chosen.
    const std::size_t count = std::clamp<std::size_t>(256 / specimens_.size(), 4, 32);
    Shortlist shortlist{.rank = [&](const Model& model) { return rank(model); }};
    for (std::size_t i = 0; i < std::min(first + count, models().size()); ++i) {
      if (i < count || i >= first) shortlist.models.push_back(models()[i]);
    }
    shortlist.is_eligible = [&](const Model& model) {
      return !must_be_stable || (place_of(model) >= first && !panel_instability(specimens_, model));
    };
    progress_.advance(0, "resampling");
    result_.resampling =
        resample(study_, result_.chosen.model, shortlist, options_.resamples, options_.seed);
    if (options_.resamples == 0) return;
    result_.held_out = leave_tests_out(
        study_, [&](std::span<const Moments> moments) { return rediscover(moments); }, progress_);
  }

  void judge() {
    const Assessment& chosen = result_.chosen;
    if (chosen.instability) {
      result_.warnings.push_back(
          fmt::format("the law is not elliptic {}, so a solver may fail there; the default search "
                      "recommends only stable laws",
                      *chosen.instability));
    }
    if (!is_network() && chosen.model.error > 2 * criterion_.resolved(models()[0].error)) {
      result_.warnings.push_back(
          fmt::format("a law that is not stable fits much better; --terms {} gives it",
                      size_of(models()[0].terms)));
    }
    if (!(chosen.score.mean_r2 > 0.5)) {
      doubt(
          fmt::format("the law explains little of the data (mean R2 {:.2f}); check the columns, "
                      "or try --weight curve or a larger --library",
                      chosen.score.mean_r2));
    }
    for (const TermId id : members(plan_.required & ~active_terms(result_.material.law))) {
      result_.warnings.push_back(fmt::format("the included {} is fitted as zero", term_name(id)));
    }
  }

  Discovery& result_;
  const DiscoveryOptions& options_;
  const Progress& progress_;
  Specimens specimens_;
  std::vector<Law> blank_;  ///< A law with no terms for each specimen.
  Study study_;
  Criterion criterion_;
  SearchPlan plan_;
  Ranking ranking_{specimens_, [this](const Model& model) { return rank(model); }};
  double alpha_ = 0;
};

}  // namespace

Discovery discover(std::vector<Specimen> specimens, const DiscoveryOptions& options,
                   const Progress& progress) {
  check(options);
  Discovery result;
  if (options.method == Method::kNetwork && specimens.size() > 1) {
    Specimen pooled;
    for (Specimen& one : specimens) {
      std::ranges::move(one.curves, std::back_inserter(pooled.curves));
    }
    specimens = {std::move(pooled)};
    result.warnings.emplace_back(
        "the network fits one law to all the samples; the search gives each its own parameters");
  }
  const int supported = supported_terms(specimens, options.source);
  set_weights(specimens, options.weighting);
  result.library = options.library.value_or(identifiable_library(specimens));
  result.searched = allowed_terms(result.library, options);
  if (result.searched == 0) throw InputError("--exclude", "leaves no term in the library");
  result.specimens = std::move(specimens);
  Discoverer(result, options, progress).run(supported);
  return result;
}

}  // namespace auricle::mechanics
