// The losses, between the forward and the backward pass. Here a register holds neighbouring points.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pinn/kernel/score_simd.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>

#include "core/lanes-inl.hpp"
#include "pinn/kernel/kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace auricle::pinn::HWY_NAMESPACE {

using Floats = auricle::HWY_NAMESPACE::Lanes<float>;

/// A register's worth of a tile's points. Past the tile's end it reads zeros and writes nothing.
struct Points {
  int first;
  int count;

  /// One number for each point, from where the tile's first is and the step to the next.
  [[nodiscard]] HWY_NOINLINE Floats read(const float* from, std::ptrdiff_t step) const {
    std::array<float, Floats::kCount> values{};
    for (int i = 0; i < count; ++i) values[i] = from[(first + i) * step];
    return Floats::load(values.data());
  }

  HWY_NOINLINE void write(const Floats& lanes, float* to, std::ptrdiff_t step) const {
    std::array<float, Floats::kCount> values;
    lanes.store(values.data());
    for (int i = 0; i < count; ++i) to[(first + i) * step] = values[i];
  }
};

template <class Model>
HWY_FLATTEN void score_points(const Monodomain<Model, Floats>& equations, const Physics& physics,
                              const Tile& tile, const Points& points, Workspace& work) {
  constexpr std::size_t kVariables = Model::kVariables.size();
  static_assert(kVariables <= kMaxVariables);
  const std::ptrdiff_t step = tile.channels * work.outputs.stride();
  const int laplacian_channel = tile.channels - 1;

  Local<Model, Floats> at;
  for (std::size_t v = 0; v < kVariables; ++v) {
    at.state[v] = points.read(work.outputs[kValueChannel] + v, step);
    at.rate[v] = points.read(work.outputs[kTimeChannel] + v, step);
  }
  at.laplacian = points.read(work.outputs[laplacian_channel], step);
  const Forcing<float>& given = tile.forcing.front();
  constexpr std::ptrdiff_t kForcingStep = sizeof(given) / sizeof(float);
  const Forcing<Floats> forcing{
      points.read(&given.current, kForcingStep), points.read(&given.obeys, kForcingStep),
      points.read(&given.held, kForcingStep), points.read(&given.level, kForcingStep),
      points.read(&given.frees_gates, kForcingStep)};
  const Floats weight = points.read(tile.weights.data(), 1);

  const auto [residuals, loss, d] =
      score_equations(equations, at, forcing, weight, physics.residual_scales, physics.sharpness);
  points.write(loss, work.losses.data(), 1);
  for (std::size_t v = 0; v < kVariables; ++v) {
    points.write(residuals[v], &work.residuals.front()[v], kMaxVariables);
    points.write(d.state[v], work.output_adjoint[kValueChannel] + v, step);
    points.write(d.rate[v], work.output_adjoint[kTimeChannel] + v, step);
  }
  points.write(d.laplacian, work.output_adjoint[laplacian_channel], step);
  for (std::size_t e = 0; e < physics.estimated.size(); ++e) {
    work.parameter_gradient[e] += equations.parameter_gradient(at, d, physics.estimated[e]).sum();
  }
}

struct ScoreEquations {
  const Physics& physics;
  const Tile& tile;
  Workspace& work;

  template <class Model>
  void operator()(Model /*type*/) const {
    Monodomain<Model, Floats> equations;
    for (std::size_t p = 0; p < equations.parameters.size(); ++p) {
      equations.parameters[p] = Floats(physics.parameters[p]);
    }
    equations.diffusion = Floats(physics.parameters.back());
    work.parameter_gradient.resize(physics.estimated.size());
    for (int first = 0; first < tile.points; first += Floats::kCount) {
      const Points points{first, std::min(Floats::kCount, tile.points - first)};
      score_points(equations, physics, tile, points, work);
    }
  }
};

void score_data(const Tile& tile, Workspace& work) {
  for (int p = 0; p < tile.points; ++p) {
    work.losses[p] = 0;
    for (int v = 0; v < work.outputs.cols(); ++v) {
      work.losses[p] += score_misfit(work.outputs[p][v], tile.targets[p][v], tile.weights[p],
                                     work.output_adjoint[p][v]);
    }
  }
}

void score_wall(const Tile& tile, Workspace& work) {
  for (int p = 0; p < tile.points; ++p) {
    work.losses[p] = score_misfit(work.outputs[2 * p + 1][0], 0, tile.weights[p],
                                  work.output_adjoint[2 * p + 1][0]);
  }
}

double score(const Physics& physics, const Tile& tile, Workspace& work) {
  std::fill(work.output_adjoint[0], work.output_adjoint[tile.points * tile.channels], 0.0F);
  if (tile.channels == 1) {
    score_data(tile, work);
  } else if (tile.channels == 2) {
    score_wall(tile, work);
  } else {
    std::visit(ScoreEquations{physics, tile, work}, physics.equations);
  }
  double total = 0;
  for (int p = 0; p < tile.points; ++p) total += tile.weights[p] * work.losses[p];
  return total;
}

}  // namespace auricle::pinn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auricle::pinn {

HWY_EXPORT(score);

double score(const Physics& physics, const Tile& tile, Workspace& work) {
  return HWY_DYNAMIC_DISPATCH(score)(physics, tile, work);
}

}  // namespace auricle::pinn
#endif
