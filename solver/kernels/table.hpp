// The kernels that are compiled: each stencil in three precisions, and each model on D2Q9 and D3Q19 in two,
// on each device. Each function has a source file to itself, so that they build side by side.
#pragma once

#include "solver/kernels.hpp"

namespace bora {

std::unique_ptr<Kernels> cpu_d2q9(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_d3q19(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_d3q27(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_populations(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_heat(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_wale(const KernelRequest& request);
std::unique_ptr<Kernels> cpu_porous(const KernelRequest& request);

std::unique_ptr<Kernels> gpu_d2q9(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_d3q19(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_d3q27(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_populations(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_heat(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_wale(const KernelRequest& request);
std::unique_ptr<Kernels> gpu_porous(const KernelRequest& request);

}  // namespace bora
