#include "lattice/models/wale.hpp"
#include "solver/kernels/gpu.cuh"

namespace bora {

template <class Sc>
struct Tuned<Sc, WaleModel<D3Q19>, float> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 32, 10, 1>, MarchShape<Sc, 1, 32, 6, 2>>;
};

std::unique_ptr<Kernels> gpu_wale(const KernelRequest& request) {
  return create_floating<OnGpu<D3Q19, WaleModel<D3Q19>>::Set>(request);
}

}  // namespace bora
