#include <algorithm>

#include "mechanics/loading.hpp"

namespace auricle::mechanics {
namespace {

/// A mode drives one or two components. A second that it lacks stays zero.
using Pair = std::array<double, 2>;

double length(const Pair& v) { return std::hypot(v[0], v[1]); }

/// The balance of a load, as a function of the logarithms of the driven stretches, or of the shear.
class Balance {
 public:
  Balance(const Law& law, const Load& load) : law_(law), load_(load) {
    for (int i = 0; i < kComponentCount; ++i) {
      if (!load.mode->drives(i)) continue;
      driven_.push_back(i);
      size_ = std::max(size_, std::abs(load.stress[i]));
    }
  }

  [[nodiscard]] bool is_unloaded() const { return size_ == 0; }

  [[nodiscard]] Loading loading(const Pair& x) const {
    Loading loading{load_.mode};
    for (std::size_t k = 0; k < driven_.size(); ++k) {
      loading.amount[driven_[k]] = driven_[k] == kShear ? x[k] : std::exp(x[k]);
    }
    return loading;
  }

  /// A small deformation towards the load. Some laws have no stiffness at rest.
  [[nodiscard]] Pair first_guess() const {
    Pair x{};
    for (std::size_t k = 0; k < driven_.size(); ++k) x[k] = 0.02 * load_.stress[driven_[k]] / size_;
    return x;
  }

  /// Newton's method, halving each step until the imbalance falls.
  [[nodiscard]] std::optional<Pair> solve(Pair x, double share) const {
    for (int iteration = 0; iteration < 100; ++iteration) {
      const Pair left = imbalance(x, share);
      if (length(left) < 1e-13) return x;
      const Pair step = newton_step(x, left, share);
      double scale = std::min(1.0, 0.1 / length(step));
      const auto moved = [&] { return Pair{x[0] + scale * step[0], x[1] + scale * step[1]}; };
      while (scale > 1e-12 && !(length(imbalance(moved(), share)) < length(left))) scale /= 2;
      if (!(scale > 1e-12)) return length(left) < 1e-8 ? std::optional(x) : std::nullopt;
      x = moved();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Pair imbalance(const Pair& x, double share) const {
    const Loading at = loading(x);
    Pair left = x;
    for (std::size_t k = 0; k < driven_.size(); ++k) {
      const int i = driven_[k];
      const double carried = stress(law_, at, i) * over_piola(load_.measure[i], at, i);
      left[k] = (carried / share - load_.stress[i]) / size_;
    }
    return left;
  }

  [[nodiscard]] Pair newton_step(const Pair& x, const Pair& left, double share) const {
    constexpr double kNudge = 1e-7;
    const Pair p = imbalance({x[0] + kNudge, x[1]}, share);
    const Pair q = imbalance({x[0], x[1] + kNudge}, share);
    const Pair first{p[0] - left[0], p[1] - left[1]};
    const Pair second{q[0] - left[0], q[1] - left[1]};
    const double scale = kNudge / (first[0] * second[1] - first[1] * second[0]);
    return {scale * (second[0] * left[1] - second[1] * left[0]),
            scale * (first[1] * left[0] - first[0] * left[1])};
  }

  const Law& law_;
  const Load& load_;
  std::vector<int> driven_;
  double size_ = 0;
};

}  // namespace

std::optional<Loading> carry(const Law& law, const Load& load) {
  const Balance balance(law, load);
  if (balance.is_unloaded()) return Loading{load.mode};
  // All at once if that works, otherwise in steps, as the rig would apply it.
  for (const int steps : {1, 32}) {
    std::optional<Pair> x = balance.first_guess();
    for (int step = 1; step <= steps && x; ++step) x = balance.solve(*x, 1.0 * step / steps);
    if (x) return balance.loading(*x);
  }
  // A sheet under nearly equal loads may snap through to a far more unequal shape.
  for (int tenths = 1; tenths <= 10; ++tenths) {
    for (const Pair& start : {Pair{0.1 * tenths, 0}, Pair{0, 0.1 * tenths}}) {
      if (const std::optional<Pair> x = balance.solve(start, 1)) return balance.loading(*x);
    }
  }
  return std::nullopt;
}

}  // namespace auricle::mechanics
