#pragma once

#include "calibration/shot.hpp"

namespace auricle::calibration {

/// For each change in the equations, the change in the first gates that best cancels it.
///
/// While the potential keeps its course, each node's gates evolve on their own. So this is a small
/// least squares problem at each node, whose answer conjugate gradients would take hundreds of
/// simulations to find. `like` gives the states' shape.
[[nodiscard]] std::vector<State> cancelling_gates(Shot& shot, std::span<const Change> changes,
                                                  const State& like);

}  // namespace auricle::calibration
