// Chooses the GPU sweep's tiles from the device's limits, and launches it.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/error.hpp"
#include "core/loops_gpu.cuh"
#include "lattice/arena.hpp"
#include "lattice/march_gpu.cuh"

namespace bora {

template <class S, class F, class M = PlainModel<S>>
using GpuScheme = Scheme<S, F, GroupLayout<typename F::Word, M::stored_size>, M>;

/// `Shapes` are the compiled `MarchShape`s, best first. For each number of steps, the first that fits is
/// used.
template <class Sc, class... Shapes>
class GpuSweep {
  using Kernel = void (*)(Pass, Coefficients<typename Sc::Real>, const Tile*);

 public:
  /// Eight cells fill a cache line with each group of words.
  static constexpr RowLayout rows{8, false};
  static constexpr bool steps_cells = std::max({Shapes::steps...}) > 1;

  GpuSweep(const Coefficients<typename Sc::Real>& coefficients, std::int64_t shared_memory_limit) {
    const int limit = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    (offer<Shapes>(shared_memory_limit > 0 ? std::min<std::int64_t>(limit, shared_memory_limit) : limit,
                   coefficients.varies),
     ...);
    if (launches_[0].kernel == nullptr)
      throw MachineError("The GPU has too little shared memory for any sweep.");
  }

  int most_steps() const { return launches_[1].kernel != nullptr ? 2 : 1; }
  TileShape shape(int steps, std::int64_t /*row_length*/) const { return launches_[steps - 1].shape; }

  void run(Queue& queue, const Pass& pass, const Coefficients<typename Sc::Real>& coefficients, int steps,
           std::span<const Tile> tiles) {
    const Launch& chosen = launches_[steps - 1];
    launch(queue, chosen.kernel, tiles.size(), chosen.threads, chosen.shared_bytes, pass, coefficients,
           tiles.data());
  }

 private:
  struct Launch {
    Kernel kernel = nullptr;
    int threads = 0, shared_bytes = 0;
    TileShape shape;
  };

  static int attribute(cudaDeviceAttr which) {
    int device = 0, value = 0;
    check(cudaGetDevice(&device), "finding the GPU");
    check(cudaDeviceGetAttribute(&value, which, device), "reading the GPU's limits");
    return value;
  }

  template <class Shape>
  void offer(std::int64_t limit, bool rate_varies) {
    Launch& slot = launches_[Shape::steps - 1];
    if (slot.kernel != nullptr || Shape::shared_bytes > limit) return;
    const Kernel kernel = rate_varies ? march_kernel<Shape, true> : march_kernel<Shape, !Sc::is_plain>;
    int resident = 0;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Shape::shared_bytes),
          "loading the sweep");
    check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, Shape::threads, Shape::shared_bytes),
        "loading the sweep");
    const int concurrent = std::max(resident, 1) * attribute(cudaDevAttrMultiProcessorCount);
    slot = {kernel, Shape::threads, Shape::shared_bytes, {Shape::width, Shape::rows, 256, concurrent}};
  }

  std::array<Launch, max_steps_per_pass> launches_;
};

}  // namespace bora
