#include "solver/kernels/gpu.cuh"

std::unique_ptr<bora::Kernels> bora::gpu_d3q19(const KernelRequest& request) {
  return create_for_precision<OnGpu<D3Q19>::Set>(request);
}
