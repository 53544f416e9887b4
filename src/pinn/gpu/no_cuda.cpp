#include "pinn/gpu/gpu.hpp"

namespace auricle::pinn {

std::unique_ptr<Gpu> open_cuda(std::string& cause) {
  cause = "this program was built without nvcc";
  return nullptr;
}

}  // namespace auricle::pinn
