#pragma once

#include "cells/cell_model.hpp"
#include "pinn/gpu/jobs.hpp"
#include "pinn/kernel/jet.hpp"

// The two ends of a pass, where one thread serves one point: drawing it, and scoring it.
namespace auricle::pinn::gpu {

/// One tile of a pass, in its block's scratch memory.
struct TileAt {
  const Pass& job;
  float* scratch;
  Term term;
  int first;  ///< Among the term's points.

  [[nodiscard]] AURICLE_KERNEL int channels() const { return job.channels[term]; }
  [[nodiscard]] AURICLE_KERNEL bool has(int point) const {
    return first + point < job.points[term];
  }
  [[nodiscard]] AURICLE_KERNEL Note& note(int point) const {
    return reinterpret_cast<Note*>(scratch + job.scratch.notes)[point];
  }
  [[nodiscard]] AURICLE_KERNEL float* scaled_inputs(int point, int channel) const {
    return scratch + job.scratch.scaled_inputs +
           row_of(point, channel, channels()) * job.ends.inputs;
  }
  /// Before their maps. The loss's gradient then takes their place.
  [[nodiscard]] AURICLE_KERNEL float* outputs(int point, int channel) const {
    return scratch + job.scratch.outputs +
           row_of(point, channel, channels()) * tile_stride(kMaxVariables);
  }
  [[nodiscard]] AURICLE_KERNEL float& estimate_slope(int point, int estimate) const {
    return scratch[job.scratch.estimate_slopes + estimate * kTileRows + point];
  }
};

/// A pick's row in its table of `Places`. Fixed points have one each.
AURICLE_KERNEL std::size_t place_of(const Picker& picker, const Pick& pick, std::size_t stratum,
                                    Random& random) {
  const bool is_fixed = picker.fixed_points[kEquations] > 0;
  if (pick.among == Pick::Among::kWalls) return is_fixed ? stratum : random.index(Places::kOnWalls);
  if (pick.among != Pick::Among::kInside) return pick.index;
  return picker.sites +
         (is_fixed ? stratum : pick.index * Places::kPerPatch + random.index(Places::kPerPatch));
}

AURICLE_KERNEL void draw_point(const TileAt& tile, int point) {
  const Pass& job = tile.job;
  const Term term = tile.term;
  const int all = job.points[term];
  // Past the end of the batch, the last point stands in with no weight.
  const int index = std::min(tile.first + point, all - 1);
  Random random = job.random.stream(term).stream(index);
  const Strata::Draw draw = Strata::draw(job.decks[term], index, all, random);
  const Pick pick = job.picker.pick(term, draw.stratum, random);
  const std::size_t place = place_of(job.picker, pick, draw.stratum, random);

  const float mean_weight = tile.has(point) ? draw.weight / static_cast<float>(all) : 0;
  Note note{job.weights[term] * mean_weight,
            mean_weight,
            {draw.stratum},
            {pick.value, kMissing, kMissing, kMissing}};
  if (term == kStart) note.targets = job.places.start_targets[place];
  if (term == kEquations) {
    const char* const covered = job.places.covered + place * job.pulses.trains.size();
    note.forcing = job.pulses.at(pick.time, [&](std::size_t i) { return covered[i] != 0; });
  }
  tile.note(point) = note;

  const int inputs = job.ends.inputs;
  const float* const rows = term == kStart ? job.places.starts + place * inputs
                            : term == kWall
                                ? job.places.on_walls + place * 2 * inputs
                                : job.places.inside + place * job.channels[kEquations] * inputs;
  for (int i = 0; i < inputs; ++i) {
    const auto [offset, scale] = job.ends.input_maps[i];
    const float value = i + 1 < inputs ? rows[i] : static_cast<float>(pick.time);
    tile.scaled_inputs(point, kValueChannel)[i] = offset + scale * value;
    for (int c = 1; c < tile.channels(); ++c) {
      tile.scaled_inputs(point, c)[i] = scale * rows[c * inputs + i];
    }
  }
}

/// A point's outputs in the model's units, and the loss's gradient for them.
struct Outputs {
  const TileAt& tile;
  int point;

  [[nodiscard]] AURICLE_KERNEL float get(int channel, int variable) const {
    const auto [offset, scale] = tile.job.ends.output_maps[variable];
    return (channel == kValueChannel ? offset : 0) + scale * tile.outputs(point, channel)[variable];
  }
  AURICLE_KERNEL void clear() const {
    for (int c = 0; c < tile.channels(); ++c) {
      for (int v = 0; v < kMaxVariables; ++v) tile.outputs(point, c)[v] = 0;
    }
  }
  AURICLE_KERNEL void set_slope(int channel, int variable, float slope) const {
    tile.outputs(point, channel)[variable] =
        to_tf32(tile.job.ends.output_maps[variable].scale * slope);
  }
};

template <std::size_t kModel = 0>
AURICLE_KERNEL float score_equations_at(const Outputs& outputs, const Note& note) {
  const TileAt& tile = outputs.tile;
  const Laws& laws = tile.job.laws;
  if constexpr (kModel + 1 < std::variant_size_v<cells::Equations>) {
    if (laws.model != kModel) return score_equations_at<kModel + 1>(outputs, note);
  }
  using Equations = Monodomain<std::variant_alternative_t<kModel, cells::Equations>, float>;
  Equations equations;
  for (std::size_t p = 0; p < Equations::kParameters; ++p)
    equations.parameters[p] = laws.parameters[p];
  equations.diffusion = laws.parameters[Equations::kParameters];

  const int laplacian_channel = tile.channels() - 1;
  typename Equations::Point at;
  for (std::size_t v = 0; v < Equations::kVariables; ++v) {
    at.state[v] = outputs.get(kValueChannel, v);
    at.rate[v] = outputs.get(kTimeChannel, v);
  }
  at.laplacian = outputs.get(laplacian_channel, 0);
  const auto [residuals, loss, d] = score_equations(equations, at, note.forcing, note.weight,
                                                    laws.residual_scales, laws.sharpness);
  outputs.clear();
  for (std::size_t v = 0; v < Equations::kVariables; ++v) {
    outputs.set_slope(kValueChannel, v, d.state[v]);
    outputs.set_slope(kTimeChannel, v, d.rate[v]);
  }
  outputs.set_slope(laplacian_channel, 0, d.laplacian);
  for (int e = 0; e < tile.job.unknowns.estimates().cols; ++e) {
    const int p = laws.estimated[e];
    tile.estimate_slope(outputs.point, e) =
        laws.parameters[p] * equations.parameter_gradient(at, d, p);
  }
  return loss;
}

AURICLE_KERNEL void score_point(const TileAt& tile, int point) {
  const Outputs outputs{tile, point};
  Note& note = tile.note(point);
  float& loss = note.finding.loss;
  float slope = 0;
  if (tile.term == kEquations) {
    loss = score_equations_at(outputs, note);
  } else if (tile.term == kWall) {
    loss = score_misfit(outputs.get(1, 0), 0, note.weight, slope);
    outputs.clear();
    outputs.set_slope(1, 0, slope);
  } else {
    for (int v = 0; v < kMaxVariables; ++v) {
      loss += score_misfit(outputs.get(kValueChannel, v), note.targets[v], note.weight, slope);
      outputs.set_slope(kValueChannel, v, slope);
    }
  }
  if (tile.has(point)) tile.job.findings[tile.term][tile.first + point] = note.finding;
}

}  // namespace auricle::pinn::gpu
