#pragma once

#include <span>
#include <vector>

#include "core/progress.hpp"
#include "pinn/domain/domain.hpp"
#include "pinn/kernel/kernel.hpp"
#include "pinn/recording.hpp"

namespace auricle::pinn {

/// A network and the stretch of time that it answers for.
struct Window {
  Interval time;
  Network network;
};

/// The potential and the gates, everywhere in a domain and throughout consecutive windows.
struct Field {
  Domain domain;
  std::vector<Window> windows;

  [[nodiscard]] Interval time() const {
    return {windows.front().time.begin, windows.back().time.end};
  }
  [[nodiscard]] const Network& network_at(double time) const;
};

/// Clears and returns the rows of the tile's `point`, with `time` already in them.
JetRows start_point(Tile& tile, int point, double time);

/// The potential and the gates at one time, as [variable][place]. NaN where there is no place.
[[nodiscard]] std::vector<std::vector<float>> predict(const Domain& domain, const Network& network,
                                                      std::span<const std::optional<Place>> places,
                                                      double time);

/// How many frames of so many places are best predicted in one call.
[[nodiscard]] std::size_t frames_in_batch(std::size_t places);

/// The first `variables` of the potential and the gates, as [variable][frame * places + place].
[[nodiscard]] std::vector<std::vector<float>> predict(const Field& field,
                                                      std::span<const std::optional<Place>> places,
                                                      std::span<const double> times, int variables,
                                                      const Progress& progress = {});

}  // namespace auricle::pinn
