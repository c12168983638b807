#include "solver/kernels/table.hpp"

namespace bora {

std::unique_ptr<Kernels> Kernels::create(const KernelRequest& request) {
  // The plain model on each lattice, and then the others.
  const int place = request.model == KernelModel::plain ? static_cast<int>(request.lattice) - 1
                                                        : static_cast<int>(request.model) + 2;
#if BORA_CUDA
  if (request.device == Device::gpu) {
    return std::array{gpu_d2q9, gpu_d3q19, gpu_d3q27, gpu_populations, gpu_heat, gpu_wale, gpu_porous}.at(
        place)(request);
  }
#endif
  return std::array{cpu_d2q9, cpu_d3q19, cpu_d3q27, cpu_populations, cpu_heat, cpu_wale, cpu_porous}.at(
      place)(request);
}

const char* name_of(Lattice lattice) {
  return std::array{"automatic", "D2Q9", "D3Q19", "D3Q27"}.at(static_cast<int>(lattice));
}

const char* name_of(Precision precision) {
  return std::array{"FP32", "FP64", "FP16"}.at(static_cast<int>(precision));
}

}  // namespace bora
