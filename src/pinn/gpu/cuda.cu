// All that is particular to CUDA. It keeps clear of fmt, which nvcc cannot compile.
#include <cuda_runtime.h>

#include <stdexcept>

#include "pinn/gpu/gpu.hpp"
#include "pinn/gpu/pass.hpp"
#include "pinn/gpu/update.hpp"

namespace auricle::pinn {
namespace gpu {
namespace {

struct CudaWarp {
  template <int kM, int kN, class Begin, class LoadLeft, class LoadRight, class Finish>
  AURICLE_KERNEL void multiply(int steps, const Begin& begin, const LoadLeft& left,
                               const LoadRight& right, const Finish& finish) const {
    const Lane lane{static_cast<int>(threadIdx.x % kLanes / 4), static_cast<int>(threadIdx.x % 4)};
    Sums<kM, kN> sums;
#pragma unroll
    for (int i = 0; i < kM * kN; ++i) sums[i / kN][i % kN] = begin(lane, i / kN, i % kN);
    __syncwarp();
#pragma unroll 4
    for (int step = 0; step < steps; ++step) {
      std::array<Right, kN> b;
#pragma unroll
      for (int n = 0; n < kN; ++n) b[n] = right(lane, n, step);
#pragma unroll
      for (int m = 0; m < kM; ++m) {
        const Left a = left(lane, m, step);
#pragma unroll
        for (int n = 0; n < kN; ++n) add_product(a, b[n], sums[m][n]);
      }
    }
    finish(lane, sums);
  }

  AURICLE_KERNEL static void add_product(const Left& a, const Right& b, Sum& sum) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
          "r"(__float_as_uint(a[3])), "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
  }
};

struct CudaBlock {
  int index;
  int count;

  AURICLE_KERNEL CudaBlock() : index(blockIdx.x), count(gridDim.x) {}

  template <class Task>
  AURICLE_KERNEL void for_threads(int tasks, const Task& task) const {
#pragma unroll 1
    for (int i = threadIdx.x; i < tasks; i += blockDim.x) task(i);
    __syncthreads();
  }

  template <class Task>
  AURICLE_KERNEL void for_warps(int tasks, const Task& task) const {
#pragma unroll 1
    for (int i = threadIdx.x / kLanes; i < tasks; i += blockDim.x / kLanes) task(CudaWarp(), i);
    __syncthreads();
  }
};

/// Two kernels, so that the compiler knows when a load is from shared memory.
template <bool kSpills>
__global__ void __launch_bounds__(kMostPassThreads) pass_kernel(const __grid_constant__ Pass job) {
  extern __shared__ __align__(16) float shared[];
  run(CudaBlock(), job,
      kSpills ? job.scratch.spill + std::size_t{blockIdx.x} * job.scratch.size : shared);
}

template <class Job>
__global__ void __launch_bounds__(kUpdateThreads) kernel(const __grid_constant__ Job job) {
  run(CudaBlock(), job);
}

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

/// All work goes to the default stream, which keeps it in order.
class Cuda final : public Gpu {
 public:
  explicit Cuda(const cudaDeviceProp& properties) : properties_(properties) {
    check(cudaFuncSetAttribute(pass_kernel<false>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared_bytes())));
  }

  std::string name() const override { return properties_.name; }
  std::size_t most_shared_bytes() const override { return properties_.sharedMemPerBlockOptin; }

  int resident_blocks(int threads, std::size_t shared_bytes) const override {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &each, shared_bytes > 0 ? pass_kernel<false> : pass_kernel<true>, threads, shared_bytes));
    return each * properties_.multiProcessorCount;
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Or a later launch would seem to have failed.
      return nullptr;
    }
    check(status);
    check(cudaMemset(memory, 0, bytes));
    return memory;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

  void upload(const void* from, std::size_t bytes, void* to) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
  }
  void download(const void* from, std::size_t bytes, void* to) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  }

  void launch(const Pass& job, const Grid& grid) override {
    start(grid.shared_bytes > 0 ? pass_kernel<false> : pass_kernel<true>, job, grid);
  }
  void launch(const Gather& job, const Grid& grid) override { start(kernel<Gather>, job, grid); }
  void launch(const Update& job, const Grid& grid) override { start(kernel<Update>, job, grid); }

 private:
  template <class Job>
  static void start(void (*function)(Job), const Job& job, const Grid& grid) {
    static_assert(sizeof(Job) <= 4096, "the limit on a kernel's arguments");
    function<<<grid.blocks, grid.threads, grid.shared_bytes>>>(job);
    check(cudaGetLastError());
  }

  cudaDeviceProp properties_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Gpu> open_cuda(std::string& cause) {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
    cudaGetLastError();
    cause = std::string("there is no NVIDIA GPU with a recent driver here (") +
            cudaGetErrorString(status) + ")";
    return nullptr;
  }
  if (properties.major < 8) {
    cause = std::string("the ") + properties.name +
            " is older than the A100, and lacks its tensor cores";
    return nullptr;
  }
  return std::make_unique<gpu::Cuda>(properties);
}

}  // namespace auricle::pinn
