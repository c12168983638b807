// The kernel that shows whether a GPU runs this program's code.
#include "core/cuda.hpp"
#include "core/gpu.hpp"

namespace bora::gpu {
namespace {

__global__ void add_indices_kernel(std::uint32_t* words, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) words[index] += static_cast<std::uint32_t>(index);
}

}  // namespace

void add_indices(Queue& queue, std::uint32_t* words, std::size_t count) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>(count / threads + 1);
  add_indices_kernel<<<blocks, threads, 0, stream_of(queue)>>>(words, count);
  check(cudaGetLastError(), "starting a kernel");
}

}  // namespace bora::gpu
