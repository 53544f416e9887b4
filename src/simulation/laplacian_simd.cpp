#include <algorithm>

#include "simulation/laplacian.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulation/laplacian_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace auricle::simulation::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kGroup>;
using Vector = hn::Vec<Tag>;
constexpr Tag kFloats;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

/// Differences from the centre, so that a uniform field gives exactly zero.
HWY_INLINE Vector add_pair(Vector sum, Vector weight, Vector centre, Vector a, Vector b) {
  return hn::MulAdd(weight, hn::NegMulAdd(hn::Set(kFloats, 2), centre, hn::Add(a, b)), sum);
}

/// The x terms at `u`, which is cell `x` of a row of `count`.
HWY_INLINE Vector along_row(const float* u, int x, int count, Vector near, Vector far) {
  const Vector centre = hn::LoadU(kFloats, u);
  Vector left = hn::LoadU(kFloats, u - 1);
  Vector right = hn::LoadU(kFloats, u + 1);
  Vector far_left = hn::LoadU(kFloats, u - 2);
  Vector far_right = hn::LoadU(kFloats, u + 2);
  if (x < 2 || x + kLanes + 2 > count) {
    const hn::RebindToSigned<Tag> ints;
    const auto is_cell = [&](int cell) HWY_ATTR {
      return hn::RebindMask(kFloats, hn::Eq(hn::Iota(ints, 0), hn::Set(ints, cell - x)));
    };
    left = hn::IfThenElse(is_cell(0), centre, left);
    right = hn::IfThenElse(is_cell(count - 1), centre, right);
    far_left = hn::IfThenElse(is_cell(0), right, hn::IfThenElse(is_cell(1), left, far_left));
    far_right = hn::IfThenElse(is_cell(count - 1), left,
                               hn::IfThenElse(is_cell(count - 2), right, far_right));
  }
  const Vector sum = add_pair(hn::Zero(kFloats), near, centre, left, right);
  return add_pair(sum, far, centre, far_left, far_right);
}

template <int kDimension>
void apply_stencil(const Stencil stencil, const float* u, std::size_t begin, std::size_t end,
                   float* HWY_RESTRICT out) {
  const auto [nx, ny, nz] = stencil.cells;
  const std::array<std::ptrdiff_t, 3> strides{1, nx, std::ptrdiff_t{nx} * ny};
  std::array<int, 3> cell{static_cast<int>(begin % nx), static_cast<int>(begin / nx % ny),
                          static_cast<int>(begin / nx / ny)};
  // To the rows on either side. These change only near a wall.
  std::array<std::array<std::ptrdiff_t, 4>, 3> offsets{};
  for (std::size_t node = begin; node < end;) {
#pragma GCC unroll 2
    for (int axis = 1; axis < kDimension; ++axis) {
      if (node != begin && cell[axis] > 2 && cell[axis] + 2 < stencil.cells[axis]) continue;
      const auto offset = [&](int by) {
        return (mirrored(cell[axis] + by, stencil.cells[axis]) - cell[axis]) * strides[axis];
      };
      offsets[axis] = {offset(-1), offset(1), offset(-2), offset(2)};
    }
    const int count = static_cast<int>(std::min<std::size_t>(nx - cell[0], end - node));
    for (int i = 0; i < count; i += kLanes) {
      const Vector centre = hn::LoadU(kFloats, u + node + i);
      Vector sum = along_row(u + node + i, cell[0] + i, nx, hn::Set(kFloats, stencil.near[0]),
                             hn::Set(kFloats, stencil.far[0]));
#pragma GCC unroll 2
      for (int axis = 1; axis < kDimension; ++axis) {
        const auto at = [&](int k) HWY_ATTR {
          return hn::LoadU(kFloats, u + node + i + offsets[axis][k]);
        };
        sum = add_pair(sum, hn::Set(kFloats, stencil.near[axis]), centre, at(0), at(1));
        sum = add_pair(sum, hn::Set(kFloats, stencil.far[axis]), centre, at(2), at(3));
      }
      hn::StoreU(sum, kFloats, out + (node - begin) + i);
    }
    node += count;
    cell = cell[1] + 1 < ny ? std::array{0, cell[1] + 1, cell[2]} : std::array{0, 0, cell[2] + 1};
  }
}

/// Plain loads: on AMD's cores the gather instruction takes up to half as long again.
HWY_INLINE Vector gather(const float* u, const int* nodes) {
  HWY_ALIGN std::array<float, kLanes> values;
#pragma GCC unroll 16
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = u[nodes[lane]];
  return hn::Load(kFloats, values.data());
}

void apply_couplings(const Couplings& couplings, const float* u, std::size_t begin, std::size_t end,
                     float* HWY_RESTRICT out) {
  for (std::size_t node = begin; node < end; node += kLanes) {
    const Vector centre = hn::LoadU(kFloats, u + node);
    const Couplings::Group& group = couplings.groups[node / kGroup];
    const std::size_t lane = node % kGroup;
    const float* weights = couplings.weights.data() + group.equal_weights + lane;
    const int* neighbours = couplings.neighbours.data() + group.neighbours;
    Vector sum = hn::Zero(kFloats);
    for (int term = 0; term < group.terms; ++term) {
      const Vector other = group.consecutive ? hn::LoadU(kFloats, u + lane + neighbours[term])
                                             : gather(u, neighbours + term * kGroup + lane);
      sum = hn::MulAdd(hn::LoadU(kFloats, weights + term * kGroup), hn::Sub(other, centre), sum);
    }
    hn::StoreU(sum, kFloats, out + (node - begin));
  }
}

void diffuse_nodes(const Laplacian& laplacian, const float* u, std::size_t begin, std::size_t end,
                   float* out) {
  if (const auto* stencil = std::get_if<Stencil>(&laplacian)) {
    constexpr std::array kByDimension{apply_stencil<1>, apply_stencil<2>, apply_stencil<3>};
    kByDimension[stencil->dimension - 1](*stencil, u, begin, end, out);
  } else {
    apply_couplings(std::get<Couplings>(laplacian), u, begin, end, out);
  }
}

}  // namespace
}  // namespace auricle::simulation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auricle::simulation {

HWY_EXPORT(diffuse_nodes);

void diffuse(const Laplacian& laplacian, const float* u, std::size_t begin, std::size_t end,
             float* out) {
  HWY_DYNAMIC_DISPATCH(diffuse_nodes)(laplacian, u, begin, end, out);
}

}  // namespace auricle::simulation
#endif
