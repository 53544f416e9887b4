#pragma once

#include <deque>

#include "simulation/case.hpp"

namespace auricle::simulation {

/// A phase singularity: the point that a rotor turns about.
struct Tip {
  geometry::Point position;
  /// 1 if the wave turns anticlockwise, seen from +z or from where the triangle's corners do; else
  /// -1.
  int chirality;
};

/// The triangles between the sites of a sheet or surface; nothing for a cable or a volume. Scar is
/// left out, because every front that ends on it would look like a rotor.
[[nodiscard]] std::optional<geometry::Mesh> surface_of(const Domain& domain,
                                                       const Diffusion& diffusion);

/// Finds tips where the potential has a given level both now and a little earlier, so that the
/// front of a wave meets its back.
class TipFinder {
 public:
  /// `wave_speed` sets how much earlier: time for a front to cross a few triangles.
  TipFinder(geometry::Mesh surface, double level, double wave_speed, double upstroke_time);

  [[nodiscard]] double delay() const { return delay_; }
  void observe(double time, const std::vector<float>& potential);

  /// The potential about one delay before the last that was observed.
  [[nodiscard]] const std::vector<float>& earlier() const { return history_.front().potential; }

  /// `potential` is the last that was observed.
  [[nodiscard]] std::vector<Tip> tips(const std::vector<float>& potential) const {
    return tips(potential, earlier());
  }
  [[nodiscard]] std::vector<Tip> tips(const std::vector<float>& potential,
                                      const std::vector<float>& before) const;

  /// The angle of each site's two potentials about the level, in radians. It rises through a beat,
  /// and takes every value around a tip.
  [[nodiscard]] std::vector<float> phases(const std::vector<float>& potential,
                                          const std::vector<float>& before) const;

 private:
  struct Sample {
    double time;
    std::vector<float> potential;
  };

  geometry::Mesh surface_;
  double level_;
  double delay_;
  std::deque<Sample> history_;
};

}  // namespace auricle::simulation
