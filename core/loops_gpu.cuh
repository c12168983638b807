// Parallel loops on the GPU. core/loops_cpu.hpp describes them.
#pragma once

#include <cstdint>
#include <span>

#include "core/cuda.hpp"
#include "core/device.hpp"
#include "core/mapped_box.hpp"

namespace bora {

inline constexpr int loop_threads = 128;

template <class Body>
__global__ void __launch_bounds__(loop_threads) for_each_kernel(std::int64_t count, const Body body) {
  const std::int64_t i = std::int64_t{blockIdx.x} * loop_threads + threadIdx.x;
  if (i < count) body(i);
}

/// Visits this thread's share of a box.
template <class Visit>
__device__ __forceinline__ void share_cells(const Box& box, Visit visit) {
  const auto size = cast<unsigned>(box.size());
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < size.x * size.y * size.z; i += loop_threads) {
    const unsigned row = i / size.x;
    visit(box.min + Index{i % size.x, row % size.y, row / size.y});
  }
}

template <class Body>
__global__ void __launch_bounds__(loop_threads)
    for_each_cell_kernel(const MappedBox* pieces, const Body body) {
  const MappedBox piece = pieces[blockIdx.x];
  share_cells(piece.box, [&](Index cell) { body(piece, cell); });
}

template <class Tally, class Body>
__global__ void __launch_bounds__(loop_threads)
    reduce_kernel(const MappedBox* pieces, Tally* tallies, const Body body) {
  __shared__ alignas(Tally) char memory[loop_threads * sizeof(Tally)];
  auto* shared = reinterpret_cast<Tally*>(memory);
  const MappedBox piece = pieces[blockIdx.x];
  Tally tally{};
  share_cells(piece.box, [&](Index cell) { body(piece, cell, tally); });
  for (unsigned half = loop_threads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) shared[threadIdx.x] = tally;
    __syncthreads();
    if (threadIdx.x < half) tally += shared[threadIdx.x + half];
  }
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;
}

template <class... Parameters, class... Arguments>
void launch(Queue& queue, void (*kernel)(Parameters...), std::size_t blocks, int threads, int shared_bytes,
            const Arguments&... arguments) {
  if (blocks == 0) return;
  auto* const stream = static_cast<cudaStream_t>(queue.stream());
  kernel<<<static_cast<unsigned>(blocks), threads, shared_bytes, stream>>>(arguments...);
  check(cudaGetLastError(), "starting a kernel");
}

struct GpuLoops {
  template <class Body>
  static void for_each(Queue& queue, std::int64_t count, const Body& body) {
    launch(queue, for_each_kernel<Body>, (count + loop_threads - 1) / loop_threads, loop_threads, 0, count,
           body);
  }

  template <class Body>
  static void for_each(Queue& queue, std::span<const MappedBox> pieces, const Body& body) {
    launch(queue, for_each_cell_kernel<Body>, pieces.size(), loop_threads, 0, pieces.data(), body);
  }

  template <class Tally, class Body>
  static void reduce(Queue& queue, std::span<const MappedBox> pieces, Tally* tallies, const Body& body) {
    launch(queue, reduce_kernel<Tally, Body>, pieces.size(), loop_threads, 0, pieces.data(), tallies, body);
  }
};

}  // namespace bora
