#pragma once

#include "mechanics/study.hpp"
#include "mechanics/uncertainty.hpp"

namespace auricle::mechanics {

/// Leaves each test out in turn, and scores on it the laws that `discover` finds from the rest.
[[nodiscard]] std::vector<HeldOut> leave_tests_out(
    const Study& study, const std::function<std::vector<Law>(std::span<const Moments>)>& discover,
    const Progress& progress);

}  // namespace auricle::mechanics
