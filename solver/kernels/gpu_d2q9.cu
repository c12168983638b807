#include "solver/kernels/gpu.cuh"

std::unique_ptr<bora::Kernels> bora::gpu_d2q9(const KernelRequest& request) {
  return create_for_precision<OnGpu<D2Q9>::Set>(request);
}
