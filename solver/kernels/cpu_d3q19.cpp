#include "solver/kernels/cpu.hpp"

std::unique_ptr<bora::Kernels> bora::cpu_d3q19(const KernelRequest& request) {
  return create_for_precision<OnCpu<D3Q19>::Set>(request);
}
