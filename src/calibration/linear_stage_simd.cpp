#include <algorithm>

#include "calibration/linear_stage.hpp"
#include "core/dual.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "calibration/linear_stage_simd.cpp"
#include <hwy/foreach_target.h>
#include "core/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace auricle::calibration::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using simulation::Block;
using simulation::kBlock;
using simulation::Stage;
using Floats = auricle::HWY_NAMESPACE::Lanes<float>;

/// Lanes whose dual numbers feel the jump at a switch.
struct Jumping : Floats {
  Jumping() = default;
  Jumping(const Floats& lanes) : Floats(lanes) {}
  explicit Jumping(double constant) : Floats(constant) {}
};

using Number = Dual<Jumping>;

/// A change that moves a crossing earlier or later gains or loses the jump for that time. That
/// spike is spread over about as much potential as an upstroke gains in a step. The jump is carried
/// to the threshold along its slope, so that a mere kink adds nothing.
inline Number switch_at(const Number& x, const Number& threshold, const Number& above,
                        const Number& below) {
  constexpr double kHalfWidth = 0.02;
  const Number gap = x - threshold;
  const Number jump = above - below;
  const Floats hat = Floats(1 / kHalfWidth) -
                     Floats(hn::Abs(gap.value.raw)) * Floats(1 / (kHalfWidth * kHalfWidth));
  const Floats spike = hn::ZeroIfNegative(hat.raw);
  const Number branch = auricle::switch_at<Jumping>(x, threshold, above, below);
  return {branch.value, branch.slope + spike * (gap.slope * jump.value - jump.slope * gap.value)};
}

template <class Model>
HWY_INLINE auto parameters_of(const Stage& stage, const double* slopes) {
  std::array<Number, Model::kParameters.size()> parameters;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i] = {Jumping(stage.model.values[i]), Jumping(slopes != nullptr ? slopes[i] : 0)};
  }
  return parameters;
}

/// Where the stage finds its rates, with no slope yet.
template <class Model>
HWY_INLINE auto state_of(const Stage& stage, std::size_t node) {
  std::array<Number, Model::kVariables.size()> state;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < state.size(); ++i) {
    const std::size_t at = i * stage.stride + node;
    Floats value = Floats::load(stage.start + at);
    if (stage.previous != nullptr) {
      value =
          i == 0 ? Floats::load(stage.previous + at) : value + Floats::load(stage.previous + at);
    }
    state[i] = {value, Jumping(0.0)};
  }
  return state;
}

template <class Model, bool kCellsChange>
HWY_FLATTEN void push(const Stage stage, const TangentStage tangent, const float* drive,
                      std::size_t begin, std::size_t end) {
  const auto parameters =
      parameters_of<Model>(stage, kCellsChange ? tangent.change.parameters.data() : nullptr);
  const auto [previous, older, rate] = stage.weights;
  for (std::size_t node = begin; node < end; node += Floats::kCount) {
    auto state = state_of<Model>(stage, node);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < state.size(); ++i) {
      state[i].slope = Floats::load(tangent.previous + i * stage.stride + node);
    }
    auto rates = Model::rates(parameters, state);
    rates[0].slope = rates[0].slope + Floats::load(drive + (node - begin));
#pragma GCC unroll 8
    for (std::size_t i = 0; i < state.size(); ++i) {
      const std::size_t at = i * stage.stride + node;
      const Floats start = Floats::load(tangent.start + at);
      const Floats increment = Floats(previous) * (state[i].slope - start) +
                               Floats(older) * (Floats::load(tangent.older + at) - start) +
                               Floats(rate) * rates[i].slope;
      (start + increment).store(tangent.next + at);
    }
  }
}

template <class Model>
HWY_FLATTEN void pull(const Stage stage, const AdjointStage adjoint, const float* drive,
                      std::size_t begin, std::size_t end) {
  constexpr std::size_t kCount = Model::kVariables.size();
  const auto parameters = parameters_of<Model>(stage, nullptr);
  for (std::size_t node = begin; node < end; node += Floats::kCount) {
    const auto state = state_of<Model>(stage, node);
    std::array<Floats, kCount> own;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kCount; ++i) {
      own[i] = Floats::load(adjoint.own + i * stage.stride + node);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kCount; ++i) {
      auto seeded = state;
      seeded[i].slope = Jumping(1.0);
      const auto column = Model::rates(parameters, seeded);
      Floats gain = i == 0 ? Floats::load(drive + (node - begin)) : Floats(0.0);
#pragma GCC unroll 8
      for (std::size_t j = 0; j < kCount; ++j) gain = gain + column[j].slope * own[j];
      gain = gain * Floats(stage.weights.rate);
      const std::size_t at = i * stage.stride + node;
      (Floats::load(adjoint.sum + at) + gain).store(adjoint.new_sum + at);
      if (adjoint.earlier == nullptr) continue;
      (Floats(stage.weights.previous) * own[i] +
       Floats(adjoint.later_weight) * Floats::load(adjoint.later + at) + gain)
          .store(adjoint.earlier + at);
    }
  }
}

struct Kernels {
  using Push = void (*)(Stage, TangentStage, const float*, std::size_t, std::size_t);
  Push push_state;
  Push push_cells;
  void (*pull)(Stage, AdjointStage, const float*, std::size_t, std::size_t);
};

template <class... Models>
Kernels kernels_of(const std::variant<Models...>& equations) {
  return std::array{
      Kernels{push<Models, false>, push<Models, true>, pull<Models>}...}[equations.index()];
}

void add_diffusion(double factor, const simulation::Laplacian& laplacian, const Stage& stage,
                   std::size_t begin, std::size_t end, Block& sum) {
  alignas(64) Block term;
  diffuse_block(laplacian, stage.potential(), begin, end, term);
  for (std::size_t i = 0; i < end - begin; i += Floats::kCount) {
    (Floats::load(&sum[i]) + Floats(factor) * Floats::load(&term[i])).store(&sum[i]);
  }
}

void push_in_blocks(const Stage& stage, const TangentStage& tangent, std::size_t begin,
                    std::size_t end) {
  const Change& change = tangent.change;
  const Kernels kernels = kernels_of(stage.model.equations);
  const Kernels::Push kernel = change.parameters.empty() ? kernels.push_state : kernels.push_cells;
  alignas(64) Block drive;
  for (std::size_t first = begin; first < end; first += kBlock) {
    const std::size_t last = std::min(first + kBlock, end);
    diffuse_block(stage.laplacian, tangent.previous, first, last, drive);
    if (change.own != 0) add_diffusion(change.own, stage.laplacian, stage, first, last, drive);
    if (change.other != nullptr) add_diffusion(1, *change.other, stage, first, last, drive);
    kernel(stage, tangent, drive.data(), first, last);
  }
}

void add_map_terms(const Stage& stage, const AdjointStage& adjoint, const Block& diffused_adjoint,
                   std::size_t begin, std::size_t end) {
  const float* potential = stage.potential();
  alignas(64) Block diffused;
  diffuse_block(stage.laplacian, potential, begin, end, diffused);
  const Floats rate(stage.weights.rate);
  for (std::size_t node = begin; node < end; node += Floats::kCount) {
    const Floats u = Floats::load(potential + node);
    const Floats a = Floats::load(adjoint.own + node);
    const Floats cross = u * Floats::load(&diffused_adjoint[node - begin]) +
                         a * Floats::load(&diffused[node - begin]);
    float* const sums = adjoint.map_terms + node;
    (Floats::load(sums) + rate * cross).store(sums);
    (Floats::load(sums + stage.stride) + rate * a * u).store(sums + stage.stride);
  }
}

void pull_in_blocks(const Stage& stage, const AdjointStage& adjoint, std::size_t begin,
                    std::size_t end) {
  const Kernels kernels = kernels_of(stage.model.equations);
  alignas(64) Block drive;
  for (std::size_t first = begin; first < end; first += kBlock) {
    const std::size_t last = std::min(first + kBlock, end);
    diffuse_block(stage.laplacian, adjoint.own, first, last, drive);
    if (adjoint.map_terms != nullptr) add_map_terms(stage, adjoint, drive, first, last);
    kernels.pull(stage, adjoint, drive.data(), first, last);
  }
}

}  // namespace
}  // namespace auricle::calibration::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auricle::calibration {

HWY_EXPORT(push_in_blocks);
HWY_EXPORT(pull_in_blocks);

void push_forward(const simulation::Stage& stage, const TangentStage& tangent, std::size_t begin,
                  std::size_t end) {
  HWY_DYNAMIC_DISPATCH(push_in_blocks)(stage, tangent, begin, end);
}

void pull_back(const simulation::Stage& stage, const AdjointStage& adjoint, std::size_t begin,
               std::size_t end) {
  HWY_DYNAMIC_DISPATCH(pull_in_blocks)(stage, adjoint, begin, end);
}

}  // namespace auricle::calibration
#endif
