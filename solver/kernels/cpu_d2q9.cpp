#include "solver/kernels/cpu.hpp"

std::unique_ptr<bora::Kernels> bora::cpu_d2q9(const KernelRequest& request) {
  return create_for_precision<OnCpu<D2Q9>::Set>(request);
}
