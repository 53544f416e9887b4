#pragma once

#include <array>
#include <bit>
#include <cstdint>

// The GPU's kernels are templates on a block of threads, so that tests can run them on the host.
// A block has `index` and `count` within its grid, and two kinds of phase, which end in a barrier:
//
//   for_threads(count, task)   calls task(i) for each i below count, each in one thread
//   for_warps(count, task)     calls task(warp, i) likewise, each in one warp of 32 lanes
//
// All that a warp does is `multiply<M, N>(steps, begin, left, right, finish)`: a product of M x N
// tiles of 16 x 8 sums on the tensor cores, over `steps` stretches of 8 terms. Each lane calls
//
//   begin(lane, m, n) -> Sum    left(lane, m, step) -> Left    right(lane, n, step) -> Right
//
// for its share of the operands, and then finish(lane, Sums<M, N>).
#ifdef __CUDACC__
#define AURICLE_KERNEL __device__ __forceinline__
#define AURICLE_UNROLL _Pragma("unroll")
#else
#define AURICLE_KERNEL inline
#define AURICLE_UNROLL
#endif

namespace auricle::pinn::gpu {

constexpr int kLanes = 32;
constexpr int kTileRows = 16;
constexpr int kTileCols = 8;
constexpr int kStepTerms = 8;

/// The shares below are those of PTX's mma.m16n8k8 for TF32.
struct Lane {
  int group;   ///< g: the lane's number over 4.
  int member;  ///< t: the remainder.
};

using Left =
    std::array<float, 4>;  ///< Row and term: (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4).
using Right = std::array<float, 2>;  ///< Term and column: (t, g), (t + 4, g).
using Sum = std::array<float, 4>;    ///< Rows g and then g + 8; in each, columns 2t and 2t + 1.

template <int kM, int kN>
using Sums = std::array<std::array<Sum, kN>, kM>;

/// Neighbours that one instruction loads or stores.
struct alignas(8) Pair {
  float first;
  float second;
};

AURICLE_KERNEL Pair& pair_at(float* at) { return *reinterpret_cast<Pair*>(at); }
AURICLE_KERNEL Pair pair_at(const float* at) { return *reinterpret_cast<const Pair*>(at); }

/// Rounds to the tensor cores' ten bits. Left to themselves they would cut, and so shrink all sums.
AURICLE_KERNEL float to_tf32(float x) {
#ifdef __CUDACC__
  std::uint32_t bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x1000U) & ~0x1fffU);
#endif
}

constexpr int parts_of(int count, int each) { return (count + each - 1) / each; }

}  // namespace auricle::pinn::gpu
