#include "pinn/training/sampler.hpp"

#include <algorithm>

namespace auricle::pinn {
namespace {

constexpr std::size_t kTimeSlices = Picker::kTimeSlices;
constexpr std::size_t kMaxDataStrata = 2 * kPatches * kTimeSlices;
constexpr std::size_t kSeamPlaces = 4 * kPatches;

}  // namespace

Sampler::Sampler(const Problem& problem, const Recipe& recipe, const Interval& window)
    : problem_(problem),
      recipe_(recipe),
      stimulation_(problem),
      time_{std::max(window.begin - recipe.overlap, problem.recording.times.front()),
            std::min(window.end + recipe.overlap, problem.recording.times.back())},
      samples_(problem.recording, time_),
      start_time_(window.begin) {
  const std::size_t samples = samples_.view().size;
  if (recipe.draws_afresh()) {
    strata_ = {std::min(samples, kMaxDataStrata), 0, kTimeSlices, kPatches * kTimeSlices};
  } else {
    strata_ = {samples, 0, recipe.fixed_points[kWall], recipe.fixed_points[kEquations] + samples};
  }
  if (window.begin > problem.recording.times.front()) {
    Random random(recipe.seed);
    for (std::size_t i = 0; i < kSeamPlaces; ++i) {
      start_places_.emplace_back(problem.domain.draw(i * kPatches / kSeamPlaces, random));
    }
  } else if (!recipe.draws_afresh() || !problem.initial_gates.empty()) {
    start_from_first_frame();
  }
  strata_[kStart] = start_places_.size();
  if (!problem.domain.walled()) strata_[kWall] = 0;
}

void Sampler::start_from_first_frame() {
  start_places_ = problem_.places;
  start_state_ = problem_.initial_gates;
  const auto first = problem_.recording.values.begin();
  start_state_.emplace(start_state_.begin(), first, first + std::ssize(start_places_));
}

void Sampler::start_from(const Network& earlier) {
  start_state_ = predict(problem_.domain, earlier, start_places_, start_time_);
}

int Sampler::channels(Term term) const {
  return PerTerm<int>{1, 1, 2, equation_channels(problem_.domain.dimension())}[term];
}

Picker Sampler::picker() const {
  const Recording& recording = problem_.recording;
  return {time_,
          start_time_,
          strata_[kData],
          recipe_.fixed_points,
          recipe_.seed,
          samples_.view(),
          recording.times.data(),
          recording.values.data(),
          recording.sites.size()};
}

void Sampler::prefetch(std::span<const Strata::Draw> draws) const {
  const Samples::View samples = samples_.view();
  const double per_stratum = static_cast<double>(samples.size) / strata_[kData];
  for (const Strata::Draw& draw : draws) {
    const auto [frame, site] = samples[static_cast<std::size_t>(draw.stratum * per_stratum)];
    __builtin_prefetch(&problem_.places[site]);
    __builtin_prefetch(&problem_.recording.values[problem_.recording.index(frame, site)]);
  }
}

Place Sampler::place_of(const Pick& pick, Random& random) const {
  if (pick.among == Pick::Among::kSites) return *problem_.places[pick.index];
  if (pick.among == Pick::Among::kInside) return problem_.domain.draw(pick.index, random);
  return start_places_[pick.index].value_or(Place{});
}

void Sampler::write(Term term, std::size_t stratum, Random& random, Tile& tile, int point) const {
  const Pick pick = picker().pick(term, stratum, random);
  const JetRows rows = start_point(tile, point, pick.time);
  if (term == kWall) return problem_.domain.write_wall(random, rows);
  const Place place = place_of(pick, random);
  problem_.domain.write(place, rows);
  if (term == kEquations) {
    tile.forcing[point] = stimulation_.at(place.position, pick.time);
    return;
  }
  tile.targets[point] = {pick.value, kMissing, kMissing, kMissing};
  for (std::size_t v = 0; term == kStart && start_places_[stratum] && v < start_state_.size();
       ++v) {
    tile.targets[point][v] = start_state_[v][stratum];
  }
}

}  // namespace auricle::pinn
