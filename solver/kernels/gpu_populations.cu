#include "lattice/models/populations.hpp"
#include "solver/kernels/gpu.cuh"

namespace bora {

template <class Sc>
struct Tuned<Sc, PopulationModel<D3Q19>, float> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 32, 10, 1>, MarchShape<Sc, 1, 32, 6, 2>>;
};

std::unique_ptr<Kernels> gpu_populations(const KernelRequest& request) {
  if (request.lattice == Lattice::d2q9)
    return create_floating<OnGpu<D2Q9, PopulationModel<D2Q9>>::Set>(request);
  return create_floating<OnGpu<D3Q19, PopulationModel<D3Q19>>::Set>(request);
}

}  // namespace bora
