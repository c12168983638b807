// Markers for code that is compiled for both the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define BORA_PORTABLE __host__ __device__ __forceinline__
#else
#define BORA_PORTABLE inline __attribute__((always_inline))
#endif
