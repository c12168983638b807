#include "solver/kernels/gpu.cuh"

std::unique_ptr<bora::Kernels> bora::gpu_d3q27(const KernelRequest& request) {
  return create_for_precision<OnGpu<D3Q27>::Set>(request);
}
