#pragma once

#include "mechanics/study.hpp"
#include "mechanics/uncertainty.hpp"

namespace auricle::mechanics {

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

}  // namespace auricle::mechanics
