#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mechanics/loading.hpp"

namespace auricle::mechanics {

/// A load step as it was measured.
struct Reading {
  Loading loading;
  Components stress;  ///< First Piola, kPa. NaN where none was measured.
};

/// Only loading is elastic data: tissue bears less on its way back, and relaxes or creeps if held.
enum class Phase : std::uint8_t { kLoading, kUnloading, kHold };

struct Stage {
  Phase phase = Phase::kLoading;
  int curve = 0;  ///< How many times the steps have jumped back, to start afresh.
  int cycle = 0;  ///< How many times this curve has been unloaded.

  bool operator==(const Stage&) const = default;
};

/// For the steps of one test, in the order of its table. Steps in no order are all loading, and so
/// are those that run towards rest without having come from it.
[[nodiscard]] std::vector<Stage> find_stages(std::span<const Reading> readings);

}  // namespace auricle::mechanics
