#include <algorithm>

#include "simulation/stage.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulation/stage_simd.cpp"
#include <hwy/foreach_target.h>
#include "core/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace auricle::simulation::HWY_NAMESPACE {
namespace {

using Floats = auricle::HWY_NAMESPACE::Lanes<float>;

template <std::size_t kCount>
HWY_INLINE std::array<Floats, kCount> load_increment(const Stage& stage, const float* from,
                                                     std::size_t node, const Floats& potential) {
  std::array<Floats, kCount> increment;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kCount; ++i) {
    increment[i] = from == nullptr ? Floats(0.0) : Floats::load(from + i * stage.stride + node);
  }
  if (from != nullptr) increment[0] = increment[0] - potential;
  return increment;
}

template <class Model>
HWY_FLATTEN bool react(const Stage stage, const float* diffusion, std::size_t begin,
                       std::size_t end) {
  constexpr std::size_t kCount = Model::kVariables.size();
  std::array<Floats, Model::kParameters.size()> parameters;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = Floats(stage.model.values[i]);
  const StageWeights<Floats> weights{Floats(stage.weights.previous), Floats(stage.weights.older),
                                     Floats(stage.weights.rate)};
  const bool is_last = stage.next == stage.start;
  Floats total(0.0);
  for (std::size_t node = begin; node < end; node += Floats::kCount) {
    std::array<Floats, kCount> start;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kCount; ++i) {
      start[i] = Floats::load(stage.start + i * stage.stride + node);
    }
    Floats drive = Floats::load(diffusion + (node - begin));
    if (stage.current != nullptr) drive = drive + Floats::load(stage.current + node);
    const std::array next = next_increment<Model>(
        weights, parameters, start, load_increment<kCount>(stage, stage.previous, node, start[0]),
        load_increment<kCount>(stage, stage.older, node, start[0]), drive);
    Floats sum = next[0];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kCount; ++i) {
      const Floats kept = is_last || i == 0 ? start[i] + next[i] : next[i];
      kept.store(stage.next + i * stage.stride + node);
      sum = i == 0 ? kept : sum + kept;
    }
    total = total + sum * Floats(0.0);  // NaN if any value is not finite.
  }
  return total.sum() == 0;
}

using Reaction = bool (*)(Stage, const float*, std::size_t, std::size_t);

template <class... Models>
Reaction reaction_of(const std::variant<Models...>& equations) {
  return std::array<Reaction, sizeof...(Models)>{react<Models>...}[equations.index()];
}

bool take_stage_in_blocks(const Stage& stage, std::size_t begin, std::size_t end) {
  const Reaction reaction = reaction_of(stage.model.equations);
  alignas(64) Block diffusion;
  bool finite = true;
  for (std::size_t first = begin; first < end; first += kBlock) {
    const std::size_t last = std::min(first + kBlock, end);
    diffuse_block(stage.laplacian, stage.potential(), first, last, diffusion);
    finite = reaction(stage, diffusion.data(), first, last) && finite;
  }
  return finite;
}

}  // namespace
}  // namespace auricle::simulation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auricle::simulation {

HWY_EXPORT(take_stage_in_blocks);

bool take_stage(const Stage& stage, std::size_t begin, std::size_t end) {
  return HWY_DYNAMIC_DISPATCH(take_stage_in_blocks)(stage, begin, end);
}

}  // namespace auricle::simulation
#endif
