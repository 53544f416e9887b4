#pragma once

#include <span>
#include <vector>

#include "core/error.hpp"
#include "pinn/gpu/gpu.hpp"

namespace auricle::pinn::gpu {

/// An array in a GPU's memory.
template <class T>
class Buffer {
 public:
  /// Gives it room for at least `count`. If it has to grow, it holds zeros.
  T* reserve(Gpu& gpu, std::size_t count) {
    if (count > capacity_) {
      *this = {};
      memory_ = {static_cast<T*>(gpu.allocate(count * sizeof(T))), Release{&gpu}};
      if (!memory_) {
        throw InputError(
            "--device cuda",
            fmt::format("the {} has no room for {:.0f} MB more", gpu.name(),
                        count * sizeof(T) / 1e6),
            "free its memory, use a smaller recording or --width, or use --device cpu");
      }
      capacity_ = count;
    }
    return data();
  }

  /// Returns the copy, which only the GPU can read.
  std::span<T> upload(Gpu& gpu, std::span<const T> values) {
    if (values.empty()) return {};
    gpu.upload(values.data(), values.size_bytes(), reserve(gpu, values.size()));
    return {data(), values.size()};
  }

  void download(Gpu& gpu, std::span<T> values) const {
    if (!values.empty()) gpu.download(data(), values.size_bytes(), values.data());
  }

  [[nodiscard]] T* data() const { return memory_.get(); }

 private:
  struct Release {
    Gpu* gpu;
    void operator()(T* memory) const { gpu->release(memory); }
  };

  std::unique_ptr<T, Release> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace auricle::pinn::gpu
