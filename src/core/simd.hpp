#pragma once

#include <functional>
#include <string_view>

namespace auricle {

/// Keeps the kernels to the instruction set that the environment variable AURICLE_SIMD names, if it
/// is set. Only the first call that succeeds has an effect.
void limit_simd_by_environment();

/// Calls `job` once for each instruction set that this machine has kernels for, best first, with
/// every kernel dispatched to that set. For tests and benchmarks.
void for_each_simd_target(const std::function<void(std::string_view name)>& job);

}  // namespace auricle
