#include "mechanics/resampling.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "core/threads.hpp"
#include "mechanics/orthonormal.hpp"

namespace auricle::mechanics {
namespace {

/// Makes new stresses for one specimen: those of a law, plus its residuals with random signs. Each
/// residual keeps its size, so noise that grows with the stress is reproduced.
class Resampler {
 public:
  Resampler(const Study& study, std::size_t specimen, const Law& law)
      : fitted_(study.moments[specimen]) {
    const Design& design = *study.designs[specimen];
    const Eigen::Index count = design.stresses().size();
    Eigen::VectorXd stresses(count);
    for (Eigen::Index row = 0; const Curve& curve : study.specimens[specimen].curves) {
      for (const Loading& loading : curve.loadings) {
        stresses[row++] = std::sqrt(curve.weight) * stress(law, loading, curve.component);
      }
    }
    Eigen::VectorXd residuals = design.stresses() - stresses;
    // The blocks' memory is bounded, however many rows and specimens there are.
    const Eigen::Index most_blocks =
        std::min<Eigen::Index>(1024, 8192 / std::ssize(study.specimens));
    const Eigen::Index length = std::max(block_length(residuals), count / most_blocks + 1);
    residuals.array() /= (1 - leverage(design, law).array()).max(0.1);
    fitted_.with_stress = design.project(stresses, {0, count});
    fitted_.stress_squared = stresses.squaredNorm() + residuals.squaredNorm();
    for (Eigen::Index first = 0; first < count; first += length) {
      const Eigen::Index rows = std::min(length, count - first);
      blocks_.push_back({design.project(residuals, {first, rows}),
                         2 * stresses.segment(first, rows).dot(residuals.segment(first, rows))});
    }
  }

  [[nodiscard]] Moments draw(Random& random) const {
    Moments moments = fitted_;
    for (const Block& block : blocks_) {
      const double sign = random.uniform() < 0.5 ? -1 : 1;
      moments.with_stress += sign * block.with_stress;
      moments.stress_squared += sign * block.stress_squared;
    }
    return moments;
  }

 private:
  /// Neighbouring residuals that move together are one piece of evidence, and change sign together.
  static Eigen::Index block_length(const Eigen::VectorXd& residuals) {
    const Eigen::Index n = residuals.size();
    const double correlation = std::clamp(
        residuals.head(n - 1).dot(residuals.tail(n - 1)) / (residuals.squaredNorm() + 1e-300), 0.0,
        0.9999);
    const Eigen::Index length = std::lround((1 + correlation) / (1 - correlation));
    return std::min(length, n / 10 + 1);
  }

  /// A fit bends towards the points that it depends on most, and so understates their noise.
  static Eigen::VectorXd leverage(const Design& design, const Law& law) {
    Orthonormal span;
    for (const Eigen::VectorXd& column : design.sensitivities(law)) span.add(column);
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(design.stresses().size());
    for (const Eigen::VectorXd& unit : span.vectors) sum += unit.cwiseAbs2();
    return sum;
  }

  struct Block {
    Eigen::VectorXd with_stress;
    double stress_squared;
  };
  Moments fitted_;
  std::vector<Block> blocks_;
};

/// What one resample gave.
struct Replicate {
  Model same_terms;
  Model closest;
  struct Entry {
    double rank;
    std::size_t index;  ///< In the shortlist.
    TermSet terms;
  };
  std::vector<Entry> ranking;
};

/// The terms that each replicate would have recommended.
std::vector<TermSet> recommendations(std::span<const Replicate> replicates,
                                     const Shortlist& shortlist) {
  std::vector<std::optional<bool>> known(shortlist.models.size());
  const auto is_eligible = [&](const Replicate::Entry& entry) {
    std::optional<bool>& answer = known[entry.index];
    if (!answer) answer = shortlist.is_eligible(shortlist.models[entry.index]);
    return *answer;
  };
  std::vector<TermSet> terms;
  for (const Replicate& replicate : replicates) {
    const auto winner = std::ranges::find_if(replicate.ranking, is_eligible);
    terms.push_back(winner == replicate.ranking.end() ? 0 : winner->terms);
  }
  return terms;
}

/// The central 95% of a quantity over the replicates, widened to hold its estimate.
Interval interval_of(std::span<const Replicate> replicates, double estimate,
                     const std::function<double(const Replicate&)>& quantity) {
  std::vector<double> values(replicates.size());
  std::ranges::transform(replicates, values.begin(), quantity);
  std::ranges::sort(values);
  const std::size_t tail = (values.size() - 1) / 40;
  return {std::min(estimate, values[tail]), std::max(estimate, values[values.size() - 1 - tail])};
}

std::vector<TermIntervals> parameter_intervals(std::span<const Replicate> replicates,
                                               const Model& chosen, std::size_t specimen) {
  std::vector<TermIntervals> intervals;
  for (std::size_t t = 0; t < chosen.laws[specimen].terms.size(); ++t) {
    const auto of = [&](double Term::* parameter) {
      return interval_of(replicates, chosen.laws[specimen].terms[t].*parameter,
                         [&](const Replicate& replicate) {
                           return replicate.same_terms.laws[specimen].terms[t].*parameter;
                         });
    };
    intervals.push_back({of(&Term::amplitude), of(&Term::exponent)});
  }
  return intervals;
}

Band stress_band(std::span<const Replicate> replicates, const Model& chosen, std::size_t specimen,
                 const Curve& curve, std::size_t most_steps) {
  Band band{.steps = spaced(curve.loadings.size(), most_steps)};
  band.stresses.resize(replicates.empty() ? 0 : band.steps.size());
  parallel_for(band.stresses.size(), [&](std::size_t i) {
    const auto stress_of = [&](const Model& model) {
      return stress(model.laws[specimen], curve.loadings[band.steps[i]], curve.component);
    };
    band.stresses[i] = interval_of(replicates, stress_of(chosen), [&](const Replicate& replicate) {
      return stress_of(replicate.closest);
    });
  });
  return band;
}

}  // namespace

Resampling resample(const Study& study, const Model& chosen, const Shortlist& shortlist,
                    int resamples, std::uint64_t seed) {
  const std::size_t specimens = study.specimens.size();
  const Model& closest = *std::ranges::min_element(shortlist.models, {}, &Model::error);
  std::vector<Resampler> resamplers;
  for (std::size_t s = 0; s < specimens && resamples > 0; ++s) {
    resamplers.emplace_back(study, s, closest.laws[s]);
  }
  std::vector<Replicate> replicates(resamples);
  parallel_for(replicates.size(), [&](std::size_t r) {
    Random random = Random(seed).stream(r);
    std::vector<Moments> moments;
    moments.reserve(specimens);
    for (const Resampler& resampler : resamplers) moments.push_back(resampler.draw(random));
    std::vector<Model> models;
    std::vector<Replicate::Entry> ranking;
    for (const Model& model : shortlist.models) {
      const Model& again = models.emplace_back(refit(moments, model));
      ranking.push_back({shortlist.rank(again), ranking.size(), active_terms(again)});
    }
    std::ranges::stable_sort(ranking, {}, &Replicate::Entry::rank);
    replicates[r] = {refit(moments, chosen), *std::ranges::min_element(models, {}, &Model::error),
                     ranking};
  });

  Resampling result;
  const std::vector<TermSet> recommended = recommendations(replicates, shortlist);
  for (TermId id = 0; id < kTermCount && resamples > 0; ++id) {
    const auto chose = [&](TermSet terms) { return has(terms, id); };
    result.frequency[id] =
        static_cast<double>(std::ranges::count_if(recommended, chose)) / resamples;
  }
  // Enough steps to draw every curve, without a result as large as the data.
  constexpr std::size_t kMostSteps = 5000;
  const std::size_t total = std::max(value_count(study.specimens), kMostSteps);
  std::size_t curves = 0;
  for (const Specimen& specimen : study.specimens) curves += specimen.curves.size();
  const std::size_t fewest = std::min<std::size_t>(12, 5 * kMostSteps / curves);
  for (std::size_t s = 0; s < specimens; ++s) {
    if (resamples > 0) result.parameters.push_back(parameter_intervals(replicates, chosen, s));
    for (const Curve& curve : study.specimens[s].curves) {
      const std::size_t most = std::max(curve.stresses.size() * kMostSteps / total, fewest);
      result.bands.push_back(stress_band(replicates, chosen, s, curve, most));
    }
  }
  return result;
}

}  // namespace auricle::mechanics
