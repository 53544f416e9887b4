#include "pinn/gpu/points.hpp"

namespace auricle::pinn::gpu {
namespace {

/// Appends the rows of the tile's first point.
void append_rows(const Tile& tile, std::vector<float>& table) {
  for (int c = 0; c < tile.channels; ++c) {
    table.insert(table.end(), tile.inputs[c], tile.inputs[c] + tile.inputs.cols());
  }
}

}  // namespace

Points::Points(const Problem& problem, const Recipe& recipe, Gpu& gpu) : gpu_(gpu) {
  times_.upload(gpu, problem.recording.times);
  values_.upload(gpu, problem.recording.values);
  describe_places(problem, recipe);
}

void Points::describe_places(const Problem& problem, const Recipe& recipe) {
  const Stimulation stimulation(problem);
  const Pulses pulses = stimulation.pulses();
  pulses_ = {trains_.upload(gpu_, pulses.trains), onsets_.upload(gpu_, pulses.onsets),
             pulses.jump_time};

  Tile tile(recipe.windows.front().network);
  tile.channels = equation_channels(problem.domain.dimension());
  std::vector<float> rows;
  std::vector<char> covered;
  const auto add_inside = [&](const Place& place) {
    problem.domain.write(place, start_point(tile, 0, 0));
    append_rows(tile, rows);
    for (std::size_t i = 0; i < pulses.trains.size(); ++i) {
      covered.push_back(stimulation.covers(i, place.position) ? 1 : 0);
    }
  };
  for (const std::optional<Place>& place : problem.places) add_inside(place.value_or(Place{}));

  const bool afresh = recipe.draws_afresh();
  const Picker fixed{.fixed_points = recipe.fixed_points, .seed = recipe.seed};
  Random random(~recipe.seed);
  for (std::size_t i = 0;
       i < (afresh ? kPatches * Places::kPerPatch : recipe.fixed_points[kEquations]); ++i) {
    const std::size_t patch =
        afresh ? i / Places::kPerPatch : fixed.pick(kEquations, i, random).index;
    add_inside(problem.domain.draw(patch, random));
  }
  inside_.upload(gpu_, rows);
  covered_.upload(gpu_, covered);

  rows.clear();
  tile.channels = 2;
  for (std::size_t i = 0;
       problem.domain.walled() && i < (afresh ? Places::kOnWalls : recipe.fixed_points[kWall]);
       ++i) {
    if (!afresh) static_cast<void>(fixed.pick(kWall, i, random));
    problem.domain.write_wall(random, start_point(tile, 0, 0));
    append_rows(tile, rows);
  }
  on_walls_.upload(gpu_, rows);
}

void Points::describe_start(const Objective& objective, const Network& network, Places& places) {
  Tile tile(network);
  Random unused(0);
  std::vector<float> rows;
  std::vector<PerVariable> targets;
  for (std::size_t i = 0; i < objective.sampler.strata(kStart); ++i) {
    objective.sampler.write(kStart, i, unused, tile, 0);
    append_rows(tile, rows);
    targets.push_back(tile.targets[0]);
  }
  places.starts = starts_.upload(gpu_, rows).data();
  places.start_targets = start_targets_.upload(gpu_, targets).data();
}

void Points::serve(const Objective& objective, const Network& network, Pass& pass) {
  pass.pulses = pulses_;
  pass.places = {inside_.data(), covered_.data(), on_walls_.data()};
  describe_start(objective, network, pass.places);

  pass.picker = objective.sampler.picker();
  pass.picker.times = times_.data();
  pass.picker.values = values_.data();
  Samples::View& samples = pass.picker.samples;
  samples = {samples.size, sites_.upload(gpu_, samples.sites), runs_.upload(gpu_, samples.runs),
             shortcuts_.upload(gpu_, samples.shortcuts)};

  for (int term = 0; term < kTermCount; ++term) {
    pass.decks[term] = decks_[term].upload(gpu_, objective.strata[term].deck());
    pass.points[term] = static_cast<int>(objective.points[term]);
    pass.channels[term] = objective.sampler.channels(static_cast<Term>(term));
    pass.findings[term] = findings_[term].reserve(gpu_, objective.points[term]);
  }
}

}  // namespace auricle::pinn::gpu
