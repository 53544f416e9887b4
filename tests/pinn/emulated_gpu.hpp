#pragma once

#include <cmath>
#include <cstring>
#include <vector>

#include "pinn/gpu/gpu.hpp"
#include "pinn/gpu/pass.hpp"
#include "pinn/gpu/update.hpp"

// Runs the GPU's kernels on the host, lane by lane.
namespace auricle::pinn::gpu {

struct EmulatedWarp {
  template <int kM, int kN>
  void multiply(int steps, const auto& begin, const auto& left, const auto& right,
                const auto& finish) const {
    std::array<Sums<kM, kN>, kLanes> sums{};
    for (int i = 0; i < kLanes * kM * kN; ++i) {
      const int id = i / kM / kN;
      sums[id][i / kN % kM][i % kN] = begin(lane(id), i / kN % kM, i % kN);
    }
    for (int step = 0; step < steps; ++step) {
      std::array<Operand, kM> a{};
      std::array<Operand, kN> b{};
      for (int id = 0; id < kLanes; ++id) {
        for (int m = 0; m < kM; ++m) place(left(lane(id), m, step), id, 2, a[m]);
        for (int n = 0; n < kN; ++n) place(right(lane(id), n, step), id, 1, b[n]);
      }
      for (int i = 0; i < kLanes * kM * kN; ++i) {
        const int id = i / kM / kN;
        add_product(a[i / kN % kM], b[i % kN], id, sums[id][i / kN % kM][i % kN]);
      }
    }
    for (int id = 0; id < kLanes; ++id) finish(lane(id), sums[id]);
  }

  using Operand = std::array<std::array<float, kStepTerms>, kTileRows>;  ///< [row or column][term]

  static Lane lane(int id) { return {id / 4, id % 4}; }

  /// As the PTX manual lays operands out. The hardware ignores their last 13 bits.
  static void place(std::span<const float> share, int id, int halves, Operand& operand) {
    for (std::size_t i = 0; i < share.size(); ++i) {
      operand[id / 4 + i % halves * 8][id % 4 + i / halves * 4] =
          std::bit_cast<float>(std::bit_cast<std::uint32_t>(share[i]) & ~0x1fffU);
    }
  }

  static void add_product(const Operand& a, const Operand& b, int id, Sum& sum) {
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < kStepTerms; ++k)
        sum[i] += a[id / 4 + i / 2 * 8][k] * b[id % 4 * 2 + i % 2][k];
    }
  }
};

struct EmulatedBlock {
  int index;
  int count;
  bool backwards;  ///< A race within a phase would make the order matter.

  void for_threads(int tasks, const auto& task) const {
    for (int i = 0; i < tasks; ++i) task(backwards ? tasks - 1 - i : i);
  }
  void for_warps(int tasks, const auto& task) const {
    for_threads(tasks, [&](int i) { task(EmulatedWarp(), i); });
  }
};

class EmulatedGpu final : public Gpu {
 public:
  bool backwards = false;
  std::size_t shared_bytes = 227 << 10;
  std::size_t largest_allocation = 1U << 30;

  [[nodiscard]] std::string name() const override { return "emulator"; }
  [[nodiscard]] std::size_t most_shared_bytes() const override { return shared_bytes; }
  [[nodiscard]] int resident_blocks(int /*threads*/, std::size_t /*bytes*/) const override {
    return 3;
  }

  void* allocate(std::size_t bytes) override {
    return bytes > largest_allocation ? nullptr : std::calloc(bytes, 1);
  }
  void release(void* memory) noexcept override { std::free(memory); }
  void upload(const void* from, std::size_t bytes, void* to) override {
    std::memcpy(to, from, bytes);
  }
  void download(const void* from, std::size_t bytes, void* to) override {
    std::memcpy(to, from, bytes);
  }

  void launch(const Pass& job, const Grid& grid) override {
    for_blocks(grid, [&](const EmulatedBlock& block) {
      // Shared memory starts out holding anything.
      std::vector<float> shared(grid.shared_bytes / sizeof(float), NAN);
      run(block, job,
          shared.empty() ? job.scratch.spill + block.index * job.scratch.size : shared.data());
    });
  }
  void launch(const Gather& job, const Grid& grid) override {
    for_blocks(grid, [&](const EmulatedBlock& block) { run(block, job); });
  }
  void launch(const Update& job, const Grid& grid) override {
    for_blocks(grid, [&](const EmulatedBlock& block) { run(block, job); });
  }

 private:
  void for_blocks(const Grid& grid, const auto& task) const {
    EmulatedBlock{0, 1, backwards}.for_threads(
        grid.blocks, [&](int index) { task(EmulatedBlock{index, grid.blocks, backwards}); });
  }
};

}  // namespace auricle::pinn::gpu
