#include "mechanics/range.hpp"

#include <algorithm>
#include <utility>

namespace auricle::mechanics {
namespace {

std::array<double, kRangeNames.size()> range_measures(const Law& law, const Loading& loading) {
  const Strain<double> c = strain_of(deformation_gradient(law, loading));
  return {std::sqrt(c[0]), std::sqrt(c[1]), std::sqrt(c[2]),    std::abs(c[3]),
          std::abs(c[4]),  std::abs(c[5]),  first_invariant(c), second_invariant(c)};
}

}  // namespace

Range range_of(const Law& law, Specimens specimens) {
  Range range;
  std::ranges::transform(range_measures(law, {kModes.data()}), range.begin(),
                         [](double at_rest) { return Interval{at_rest, at_rest}; });
  const auto is_same = [](const Loading& a, const Loading& b) {
    return a.mode == b.mode && a.amount == b.amount;
  };
  std::span<const Loading> last;
  for (const Specimen& specimen : specimens) {
    for (const Curve& curve : specimen.curves) {
      // The stresses of one test mostly share their steps.
      if (std::ranges::equal(std::exchange(last, curve.loadings), curve.loadings, is_same))
        continue;
      for (const Loading& loading : curve.loadings) {
        const auto measures = range_measures(law, loading);
        for (std::size_t i = 0; i < range.size(); ++i) {
          range[i] = {std::min(range[i].low, measures[i]), std::max(range[i].high, measures[i])};
        }
      }
    }
  }
  return range;
}

std::optional<Excess> outside(const Range& range, const Law& law, const Loading& loading) {
  constexpr double kRounding = 1e-4;
  const auto measures = range_measures(law, loading);
  for (std::size_t i = 0; i < range.size(); ++i) {
    if (measures[i] < range[i].low - kRounding || measures[i] > range[i].high + kRounding)
      return Excess{kRangeNames[i], measures[i], range[i]};
  }
  return std::nullopt;
}

}  // namespace auricle::mechanics
