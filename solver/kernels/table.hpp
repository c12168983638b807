// The kernels that are compiled: each stencil in three precisions, on each device. Each function has a source
// file to itself, so that they build side by side.
#pragma once

#include "solver/kernels.hpp"

namespace bora {

std::unique_ptr<Kernels> cpu_d2q9(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_d3q19(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_d3q27(const KernelRequest& request);

std::unique_ptr<Kernels> gpu_d2q9(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_d3q19(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_d3q27(const KernelRequest& request);

}  // namespace bora
