// The CPU's kernel sets.
#pragma once

#include "core/loops_cpu.hpp"
#include "lattice/cpu/sweep.hpp"
#include "solver/kernels/kernel_set.hpp"
#include "solver/kernels/table.hpp"

namespace bora {

template <class S, class M = PlainModel<S>>
struct OnCpu {
  template <class F>
  using Set = KernelSet<CpuScheme<S, F, M>, CpuLoops, CpuSweep<CpuScheme<S, F, M>>>;
};

}  // namespace bora
