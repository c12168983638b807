// For the few files that call CUDA.
#pragma once

#include <cuda_runtime.h>

#include "core/device.hpp"

namespace bora {

/// Throws a `MachineError` with the cause and its remedy. `doing` follows "while", as in "sweeping".
void check(cudaError_t result, const char* doing);

inline cudaStream_t stream_of(const Queue& queue) { return static_cast<cudaStream_t>(queue.stream()); }

/// CUDA keeps a current GPU for each thread. This makes it the rank's own, as making a queue or a buffer
/// does.
void use_own_gpu();

}  // namespace bora
