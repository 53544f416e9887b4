#pragma once

#include "mechanics/discovery.hpp"
#include "mechanics/ranking.hpp"

namespace auricle::mechanics {

/// Searches the laws, or trains the network, and chooses one. It keeps what it found on the way, by
/// which that choice can be judged.
class Selection {
 public:
  /// Takes the specimens and the terms to search from `result`, and puts its choice there. The
  /// points support at most `supported` terms.
  Selection(Discovery& result, const DiscoveryOptions& options, int supported,
            const Progress& progress);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  [[nodiscard]] const Study& study() const { return study_; }
  [[nodiscard]] const SearchPlan& plan() const { return plan_; }
  [[nodiscard]] const Criterion& criterion() const { return criterion_; }
  /// All that the search found, best first.
  [[nodiscard]] const std::vector<Model>& models() const { return ranking_.models(); }
  [[nodiscard]] bool is_network() const { return options_.method == Method::kNetwork; }

  /// The lower, the sooner chosen. Parameters only break ties where the size was given.
  [[nodiscard]] double rank(const Model& model) const;

  /// Laws of the chosen size for other moments. They are found from nothing, so that a test which
  /// was left out has no say in the terms.
  [[nodiscard]] std::vector<Law> rediscover(std::span<const Moments> moments) const;

 private:
  void plan_search(int supported);
  [[nodiscard]] Law train(const Moments& moments, double alpha) const;
  void train_path();
  /// Where free faces depend on the law, the search is repeated around the law that it led to.
  void search_and_choose();
  void choose();
  void choose_alpha();
  [[noreturn]] void refuse_sign(const Specimen& specimen) const;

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

}  // namespace auricle::mechanics
