#include "calibration/shot.hpp"

#include <climits>

namespace auricle::calibration {
namespace {

Eigen::Map<const Vector> samples_of(const pinn::Recording& recording, Frames frames) {
  return {&recording.values[recording.index(frames.first, 0)],
          static_cast<Eigen::Index>(frames.count * recording.sites.size())};
}

}  // namespace

Vector correct(const Rig& rig, std::size_t frame, float gain, State& state) {
  const auto samples = samples_of(rig.recording, {frame, 1});
  Vector misfit = samples.array().isNaN().select(0, samples - apply(rig.to_sites, state[0]));
  state[0] += gain * apply(rig.from_sites, misfit);
  return misfit;
}

Shot::Shot(const Rig& rig, Frames frames, int checkpoint_steps)
    : rig_(rig),
      frames_(frames),
      sites_(std::ssize(rig.recording.sites)),
      timeline_(rig, std::span(rig.recording.times).subspan(frames.first, frames.count),
                checkpoint_steps > 0 ? checkpoint_steps : INT_MAX),
      present_(samples_of(rig.recording, frames).array().isFinite().cast<float>()),
      checkpoints_(checkpoint_steps > 0 ? timeline_.legs().size() : 0) {}

Vector Shot::run(const Dynamics& dynamics, State state, float gain) {
  gain_ = gain;
  flow_.emplace(dynamics, state);
  Vector misfit(present_.size());
  for (std::size_t i = 0; i < timeline_.legs().size(); ++i) {
    const auto& [reset, stop, steps] = timeline_.legs()[i];
    if (reset != nullptr) reset->apply(state);
    if (stop) frame_of(misfit, *stop) = correct(rig_, frames_.first + *stop, gain, state);
    if (!checkpoints_.empty()) checkpoints_[i] = state;
    if (!flow_->advance(steps, state)) return misfit.setConstant(pinn::kMissing);
  }
  return misfit;
}

std::vector<Vector> Shot::push(std::vector<Tangent> tangents) {
  std::vector<Vector> images(tangents.size(), Vector(present_.size()));
  State state;
  for (std::size_t i = 0; i < checkpoints_.size(); ++i) {
    const auto& [reset, stop, steps] = timeline_.legs()[i];
    for (std::size_t t = 0; t < tangents.size(); ++t) {
      State& tangent = tangents[t].state;
      if (reset != nullptr) reset->scale(tangent);
      if (!stop) continue;
      const Vector seen = apply(rig_.to_sites, tangent[0]).cwiseProduct(frame_of(present_, *stop));
      frame_of(images[t], *stop) = seen;
      tangent[0] -= gain_ * apply(rig_.from_sites, seen);
    }
    state = checkpoints_[i];
    flow_->advance(steps, state, tangents);
  }
  return images;
}

void Shot::push_locally(std::vector<Tangent> tangents,
                        const std::function<void(std::span<const Tangent>)>& visit) {
  State state;
  for (std::size_t i = 0; i < checkpoints_.size(); ++i) {
    const auto& [reset, stop, steps] = timeline_.legs()[i];
    for (Tangent& tangent : tangents) {
      if (reset != nullptr) reset->scale(tangent.state);
      tangent.state[0].setZero();
    }
    state = checkpoints_[i];
    flow_->advance(steps, state, tangents);
    visit(tangents);
  }
}

Shot::Gradient Shot::pull(const Vector& weights) {
  Gradient gradient{checkpoints_.front().zeros(), Vector(present_.size())};
  if (!rig_.setup.diffusion.map.empty()) gradient.map.setZero(rig_.mass.size());
  State& adjoint = gradient.start;
  for (std::size_t i = checkpoints_.size(); i-- > 0;) {
    const auto& [reset, stop, steps] = timeline_.legs()[i];
    flow_->retreat(steps, checkpoints_[i], adjoint, gradient.map);
    if (stop) {
      const auto present = frame_of(present_, *stop);
      const Vector through =
          gain_ * apply_transposed(rig_.from_sites, adjoint[0].cwiseProduct(rig_.mass), sites_)
                      .cwiseProduct(present);
      frame_of(gradient.samples, *stop) = through;
      const Vector seen = frame_of(weights, *stop).cwiseProduct(present) - through;
      adjoint[0] +=
          apply_transposed(rig_.to_sites, seen, rig_.mass.size()).cwiseQuotient(rig_.mass);
    }
    if (reset != nullptr) reset->scale(adjoint);
  }
  for (std::size_t v = 0; v < adjoint.variables(); ++v) adjoint[v].array() *= rig_.mass.array();
  if (gradient.map.size() > 0) gradient.map.array() *= rig_.mass.array();
  return gradient;
}

}  // namespace auricle::calibration
