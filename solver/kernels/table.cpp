#include "solver/kernels/table.hpp"

namespace bora {

std::unique_ptr<Kernels> Kernels::create(const KernelRequest& request) {
  const Lattice lattice = request.lattice;
#if BORA_CUDA
  if (request.device == Device::gpu) {
    return (lattice == Lattice::d2q9 ? gpu_d2q9 : lattice == Lattice::d3q19 ? gpu_d3q19 : gpu_d3q27)(request);
  }
#endif
  return (lattice == Lattice::d2q9 ? cpu_d2q9 : lattice == Lattice::d3q19 ? cpu_d3q19 : cpu_d3q27)(request);
}

const char* name_of(Lattice lattice) {
  return std::array{"automatic", "D2Q9", "D3Q19", "D3Q27"}.at(static_cast<int>(lattice));
}

const char* name_of(Precision precision) {
  return std::array{"FP32", "FP64", "FP16"}.at(static_cast<int>(precision));
}

}  // namespace bora
