#pragma once

#include "core/progress.hpp"
#include "mechanics/fit.hpp"

namespace auricle::mechanics {

/// How many specimens stand for a larger cohort.
inline constexpr std::size_t kPanelSize = 12;

struct SearchPlan {
  TermSet terms = 0;
  TermSet required = 0;  ///< In every law.
  int most_terms = 6;
  /// Every subset up to this size is fitted. Larger laws grow from the best smaller ones, and then
  /// swap terms while that helps.
  int exhaustive = 4;
  /// A large cohort is searched on a panel of its specimens. This many of the panel's best laws of
  /// each size are then fitted to all.
  int finalists = 24;
  /// Laws found some other way, which the search then matches or beats.
  std::vector<Law> seeds;
};

/// The models in which every term does some work, least error first. `specimens` holds the moments
/// of each.
[[nodiscard]] std::vector<Model> search(std::span<const Moments> specimens, const SearchPlan& plan,
                                        const Progress& progress = {});

/// Fits the model's terms to other moments of the same specimens.
[[nodiscard]] Model refit(std::span<const Moments> specimens, const Model& model);

}  // namespace auricle::mechanics
