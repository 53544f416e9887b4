#pragma once

#include <array>
#include <string_view>

namespace auricle::pinn {

/// The terms of the loss. `kStart` is the misfit to the state at a window's start.
enum Term { kData, kStart, kWall, kEquations, kTermCount };

template <class T>
using PerTerm = std::array<T, kTermCount>;

constexpr PerTerm<std::string_view> kTermNames{"data", "start", "wall", "equations"};

}  // namespace auricle::pinn
