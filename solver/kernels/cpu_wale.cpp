#include "lattice/models/wale.hpp"
#include "solver/kernels/cpu.hpp"

namespace bora {

std::unique_ptr<Kernels> cpu_wale(const KernelRequest& request) {
  return create_floating<OnCpu<D3Q19, WaleModel<D3Q19>>::Set>(request);
}

}  // namespace bora
