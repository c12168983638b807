#include "solver/kernels/cpu.hpp"

std::unique_ptr<bora::Kernels> bora::cpu_d3q27(const KernelRequest& request) {
  return create_for_precision<OnCpu<D3Q27>::Set>(request);
}
