#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace auricle::pinn {

namespace gpu {
struct Pass;
struct Gather;
struct Update;

struct Grid {
  int blocks;
  int threads;                   ///< In each.
  std::size_t shared_bytes = 0;  ///< For each.
};
}  // namespace gpu

/// Memory and kernels on a GPU. Work is done in the order asked for, and `download` waits for it.
class Gpu {
 public:
  virtual ~Gpu() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::size_t most_shared_bytes() const = 0;
  /// How many blocks of a pass can run at once.
  [[nodiscard]] virtual int resident_blocks(int threads, std::size_t shared_bytes) const = 0;

  /// Zeros, or null if there is no room.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(const void* from, std::size_t bytes, void* to) = 0;
  virtual void download(const void* from, std::size_t bytes, void* to) = 0;

  virtual void launch(const gpu::Pass& job, const gpu::Grid& grid) = 0;
  virtual void launch(const gpu::Gather& job, const gpu::Grid& grid) = 0;
  virtual void launch(const gpu::Update& job, const gpu::Grid& grid) = 0;
};

/// The first CUDA device. If there is none that will do, returns null and says why in `cause`.
[[nodiscard]] std::unique_ptr<Gpu> open_cuda(std::string& cause);

}  // namespace auricle::pinn
