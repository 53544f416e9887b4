#include "pinn/training/sampler.hpp"

#include <algorithm>

namespace auricle::pinn {
namespace {

/// Finer strata would follow a front better, but each would be seen too seldom to keep up.
constexpr std::size_t kTimeSlices = 64;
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
  if (recipe.draws_afresh()) {
    strata_ = {std::min(samples_.size(), kMaxDataStrata), 0, kTimeSlices, kPatches * kTimeSlices};
  } else {
    strata_ = {samples_.size(), 0, recipe.fixed_points[kWall],
               recipe.fixed_points[kEquations] + samples_.size()};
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

void Sampler::prefetch(std::span<const Strata::Draw> draws) const {
  const double per_stratum = static_cast<double>(samples_.size()) / strata_[kData];
  for (const Strata::Draw& draw : draws) {
    const auto [frame, site] = samples_[static_cast<std::size_t>(draw.stratum * per_stratum)];
    __builtin_prefetch(&problem_.places[site]);
    __builtin_prefetch(&problem_.recording.values[problem_.recording.index(frame, site)]);
  }
}

void Sampler::write(Term term, std::size_t stratum, Random& random, Tile& tile, int point) const {
  if (term == kData) {
    const std::size_t index = stratum * samples_.size() + random.index(samples_.size());
    write_data(samples_[index / strata_[kData]], tile, point);
  } else if (term == kStart) {
    write_start(stratum, tile, point);
  } else if (recipe_.draws_afresh()) {
    write_fresh(term, stratum, random, tile, point);
  } else {
    write_fixed(term, stratum, tile, point);
  }
}

void Sampler::write_data(const Samples::Sample& sample, Tile& tile, int point) const {
  const Recording& recording = problem_.recording;
  problem_.domain.write(*problem_.places[sample.site],
                        start_point(tile, point, recording.times[sample.frame]));
  tile.targets[point].fill(kMissing);
  tile.targets[point][0] = recording.values[recording.index(sample.frame, sample.site)];
}

void Sampler::write_start(std::size_t index, Tile& tile, int point) const {
  const std::optional<Place>& place = start_places_[index];
  problem_.domain.write(place.value_or(Place{}), start_point(tile, point, start_time_));
  tile.targets[point].fill(kMissing);
  for (std::size_t v = 0; place && v < start_state_.size(); ++v) {
    tile.targets[point][v] = start_state_[v][index];
  }
}

void Sampler::write_fresh(Term term, std::size_t stratum, Random& random, Tile& tile,
                          int point) const {
  const std::size_t slice = term == kWall ? stratum : stratum / kPatches;
  const double time = time_.begin + time_.length() * (slice + random.uniform()) / kTimeSlices;
  if (term == kWall) {
    problem_.domain.write_wall(random, start_point(tile, point, time));
  } else {
    write_equations(problem_.domain.draw(stratum % kPatches, random), time, tile, point);
  }
}

/// A fixed point is a fresh one whose random numbers never change. The samples follow those.
void Sampler::write_fixed(Term term, std::size_t index, Tile& tile, int point) const {
  if (index < recipe_.fixed_points[term]) {
    Random random = Random(~recipe_.seed).stream(term).stream(index);
    const std::size_t stratum = random.index(term == kWall ? kTimeSlices : kPatches * kTimeSlices);
    write_fresh(term, stratum, random, tile, point);
  } else {
    const Samples::Sample sample = samples_[index - recipe_.fixed_points[term]];
    write_equations(*problem_.places[sample.site], problem_.recording.times[sample.frame], tile,
                    point);
  }
}

void Sampler::write_equations(const Place& place, double time, Tile& tile, int point) const {
  problem_.domain.write(place, start_point(tile, point, time));
  tile.forcing[point] = stimulation_.at(place.position, time);
}

}  // namespace auricle::pinn
