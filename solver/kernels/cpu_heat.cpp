#include "lattice/models/heat.hpp"
#include "solver/kernels/cpu.hpp"

namespace bora {

std::unique_ptr<Kernels> cpu_heat(const KernelRequest& request) {
  if (request.lattice == Lattice::d2q9) return create_floating<OnCpu<D2Q9, HeatModel<D2Q9>>::Set>(request);
  return create_floating<OnCpu<D3Q19, HeatModel<D3Q19>>::Set>(request);
}

}  // namespace bora
