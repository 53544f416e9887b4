#include <algorithm>

#include "pinn/signal/sweeps.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pinn/signal/sweeps_simd.cpp"
#include <hwy/foreach_target.h>
#include "core/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace auricle::pinn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using auricle::HWY_NAMESPACE::Lanes;

std::pair<float, float> range_in_lanes(std::span<const float> values) {
  const hn::ScalableTag<float> floats;
  auto lows = hn::Set(floats, INFINITY);
  auto highs = hn::Neg(lows);
  std::size_t i = 0;
  for (; i + hn::Lanes(floats) <= values.size(); i += hn::Lanes(floats)) {
    const auto value = hn::LoadU(floats, &values[i]);
    // What Min and Max make of NaN depends on the processor.
    const auto missing = hn::IsNaN(value);
    lows = hn::Min(lows, hn::IfThenElse(missing, hn::Set(floats, INFINITY), value));
    highs = hn::Max(highs, hn::IfThenElse(missing, hn::Set(floats, -INFINITY), value));
  }
  float low = hn::GetLane(hn::MinOfLanes(floats, lows));
  float high = hn::GetLane(hn::MaxOfLanes(floats, highs));
  for (const float value : values.subspan(i)) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return {low, high};
}

void medians_in_lanes(std::span<const float> frame, MedianSums& medians) {
  const hn::CappedTag<double, MedianSums::kGroup> doubles;
  const hn::Rebind<float, decltype(doubles)> floats;
  double* const befores = medians.before.data();
  double* const waitings = medians.waiting.data();
  double* const sums = medians.sums.data();
  double* const counts = medians.counts.data();
  for (std::size_t s = 0; s < frame.size(); s += hn::Lanes(doubles)) {
    const auto before = hn::LoadU(doubles, befores + s);
    const auto middle = hn::LoadU(doubles, waitings + s);
    const auto after = hn::PromoteTo(doubles, hn::LoadU(floats, &frame[s]));
    const auto stalled = hn::Or(hn::IsNaN(middle), hn::IsNaN(after));
    const auto lacking = hn::Or(stalled, hn::IsNaN(before));
    const auto add = [&](double* to, auto term) HWY_ATTR {
      hn::StoreU(hn::Add(hn::LoadU(doubles, to), hn::IfThenZeroElse(lacking, term)), doubles, to);
    };
    add(sums + s, hn::Clamp(middle, hn::Min(before, after), hn::Max(before, after)));
    add(counts + s, hn::Set(doubles, 1));
    hn::StoreU(hn::IfThenElse(stalled, before, middle), doubles, befores + s);
    hn::StoreU(hn::IfThenElse(hn::IsNaN(after), middle, after), doubles, waitings + s);
  }
}

template <class Real>
void add_if_below(const Cubic& cubic, double margin, Real time, Real value, PowerSums<Real>& sums) {
  Real power = switch_at(Real(margin), value - cubic_at(cubic, time), Real(1.0), Real(0.0));
#pragma GCC unroll 8
  for (std::size_t p = 0; p < sums.of_time.size(); ++p) {
    sums.of_time[p] = sums.of_time[p] + power;
    if (p < sums.of_values.size()) sums.of_values[p] = sums.of_values[p] + power * value;
    power = power * time;
  }
}

HWY_FLATTEN PowerSums<double> below_in_lanes(const Cubic& cubic, double margin,
                                             std::span<const double> times,
                                             std::span<const double> values) {
  using Doubles = Lanes<double>;
  PowerSums<Doubles> lanes;
  std::size_t i = 0;
  for (; i + Doubles::kCount <= times.size(); i += Doubles::kCount)
    add_if_below(cubic, margin, Doubles::load(&times[i]), Doubles::load(&values[i]), lanes);
  PowerSums<double> sums;
#pragma GCC unroll 8
  for (std::size_t p = 0; p < sums.of_time.size(); ++p) {
    sums.of_time[p] = lanes.of_time[p].sum();
    if (p < sums.of_values.size()) sums.of_values[p] = lanes.of_values[p].sum();
  }
  for (; i < times.size(); ++i) add_if_below(cubic, margin, times[i], values[i], sums);
  return sums;
}

}  // namespace
}  // namespace auricle::pinn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auricle::pinn {

HWY_EXPORT(range_in_lanes);
HWY_EXPORT(medians_in_lanes);
HWY_EXPORT(below_in_lanes);

std::pair<float, float> sweep_range(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(range_in_lanes)(values);
}

void sweep_medians(std::span<const float> frame, MedianSums& medians) {
  HWY_DYNAMIC_DISPATCH(medians_in_lanes)(frame, medians);
}

PowerSums<double> sweep_below(const Cubic& cubic, double margin, std::span<const double> times,
                              std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(below_in_lanes)(cubic, margin, times, values);
}

}  // namespace auricle::pinn
#endif
