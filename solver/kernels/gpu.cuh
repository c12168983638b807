// The GPU's kernel sets, and the tiles that each is compiled for: steps, width, rows, and blocks on each
// multiprocessor. Each list ends with a tile that fits in 64 KiB of shared memory.
#pragma once

#include "lattice/sweep_gpu.cuh"
#include "solver/kernels/kernel_set.hpp"
#include "solver/kernels/table.hpp"

namespace bora {

/// Unless its source file says otherwise, a model takes one step in each pass.
template <class Sc, class M = typename Sc::Model, class Real = typename Sc::Real>
struct Tuned {
  using Sweep = GpuSweep<Sc, std::conditional_t<Sc::dimensions == 2, MarchShape<Sc, 1, 128, 1, 4>,
                                                MarchShape<Sc, 1, 128 / sizeof(Real), 6, 2>>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D2Q9>, float> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 248, 1, 4>, MarchShape<Sc, 1, 128, 1, 6>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D2Q9>, double> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 120, 1, 4>, MarchShape<Sc, 1, 128, 1, 4>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D3Q19>, float> {
  using Sweep =
      GpuSweep<Sc, MarchShape<Sc, 2, 32, 16, 1>, MarchShape<Sc, 2, 32, 13, 1>, MarchShape<Sc, 1, 32, 6, 3>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D3Q19>, double> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 16, 15, 1>, MarchShape<Sc, 1, 16, 10, 2>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D3Q27>, float> {
  using Sweep =
      GpuSweep<Sc, MarchShape<Sc, 2, 32, 13, 1>, MarchShape<Sc, 1, 32, 8, 2>, MarchShape<Sc, 1, 32, 6, 2>>;
};

template <class Sc>
struct Tuned<Sc, PlainModel<D3Q27>, double> {
  using Sweep = GpuSweep<Sc, MarchShape<Sc, 2, 16, 12, 1>, MarchShape<Sc, 1, 16, 6, 2>>;
};

template <class S, class M = PlainModel<S>>
struct OnGpu {
  template <class F>
  using Set = KernelSet<GpuScheme<S, F, M>, GpuLoops, typename Tuned<GpuScheme<S, F, M>>::Sweep>;
};

}  // namespace bora
