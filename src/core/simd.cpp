#include "core/simd.hpp"

#include <hwy/targets.h>

#include <cstdlib>

#include "core/error.hpp"

namespace auricle {
namespace {

std::int64_t targets_wider_than(std::string_view limit) {
  constexpr std::int64_t kAvx512 = HWY_AVX2 - 1;  // Highway gives better targets lower bits.
  if (limit.empty() || limit == "avx512") return 0;
  if (limit == "avx2") return kAvx512;
  if (limit == "baseline") return ~HWY_STATIC_TARGET;
  throw InputError("AURICLE_SIMD", fmt::format("'{}' is not an instruction set", limit),
                   "use avx512, avx2 or baseline");
}

}  // namespace

void limit_simd_by_environment() {
  [[maybe_unused]] static const bool kIsLimited = [] {
    const char* const limit = std::getenv("AURICLE_SIMD");
    hwy::DisableTargets(targets_wider_than(limit == nullptr ? "" : limit));
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    return true;
  }();
}

void for_each_simd_target(const std::function<void(std::string_view name)>& job) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    job(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace auricle
