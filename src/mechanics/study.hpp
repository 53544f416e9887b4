#pragma once

#include <functional>

#include "mechanics/search.hpp"
#include "mechanics/uncertainty.hpp"

namespace auricle::mechanics {

/// Specimens, ready to be fitted.
struct Study {
  /// The free faces of each specimen's uniaxial tests are placed by its law in `around`.
  Study(Specimens all, TermSet terms, std::span<const Law> around);

  Specimens specimens;
  std::vector<std::optional<Design>> designs;
  std::vector<Moments> moments;
};

/// Whether the laws move the free faces of any test from where isotropy leaves them.
[[nodiscard]] bool moves_free_faces(Specimens specimens, std::span<const Law> laws);

/// The law's terms, fitted to all the specimens at once with their free faces in balance.
[[nodiscard]] Fit fit_exactly(Specimens specimens, const Law& start);

/// `fit_exactly` for each specimen.
void balance(Specimens specimens, Model& model);

/// The models that have a chance. The eligible one of least `rank` would be recommended.
struct Shortlist {
  std::vector<Model> models;
  std::function<double(const Model&)> rank;
  /// Slow, so it is asked only of those that would win, and as fitted to all the data.
  std::function<bool(const Model&)> is_eligible;
};

/// Wild bootstrap: flips the signs of blocks of residuals, and fits `chosen` and the `shortlist`
/// again.
[[nodiscard]] Resampling resample(const Study& study, const Model& chosen,
                                  const Shortlist& shortlist, int resamples, std::uint64_t seed);

/// Leaves each test out in turn, and scores on it the laws that `discover` finds from the rest.
[[nodiscard]] std::vector<HeldOut> leave_tests_out(
    const Study& study, const std::function<std::vector<Law>(std::span<const Moments>)>& discover,
    const Progress& progress);

}  // namespace auricle::mechanics
