// Chooses the CPU sweep's tiles, which take whole rows, and shares them among threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "lattice/arena.hpp"
#include "lattice/march_cpu.hpp"

namespace bora {

template <class S, class F>
using CpuScheme =
    Scheme<S, F, VectorLayout<typename F::Word, state_size(S::dimensions), Simd<typename F::Real>::size>>;

template <class Sc>
class CpuSweep {
 public:
  static constexpr RowLayout rows{Simd<typename Sc::Real>::size, true};
  static constexpr int compiled_steps = 1;

  CpuSweep(const Coefficients<typename Sc::Real>& /*coefficients*/, std::int64_t /*shared_memory_limit*/)
      : marches_(omp_get_max_threads()) {}

  int most_steps() const { return 1; }

  TileShape shape(int /*steps*/, std::int64_t row_length) const {
    constexpr std::int64_t cache_bytes = 512 << 10;
    return {0, std::max<std::int64_t>(cache_bytes / CpuMarch<Sc>::column_bytes(row_length), 8), 1024,
            static_cast<std::int64_t>(marches_.size())};
  }

  void run(Queue& /*queue*/, const Pass& pass, const Coefficients<typename Sc::Real>& coefficients,
           int /*steps*/, std::span<const Tile> tiles) {
    constexpr std::int64_t cached_bytes = 8 << 20;
    std::int64_t cells = 0;
    for (const Tile& tile : tiles) cells += std::int64_t{tile.size.x} * tile.size.y * tile.size.z;
    const bool past_cache = cells * std::int64_t{sizeof(typename Sc::Layout::Cell)} > cached_bytes;
    // With one tile each, a thread finds its own from the last pass in its cache.
    omp_set_schedule(tiles.size() > marches_.size() ? omp_sched_dynamic : omp_sched_static, 1);
#pragma omp parallel for schedule(runtime) \
    num_threads(static_cast<int>(marches_.size())) if (tiles.size() > 1)
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      marches_[omp_get_thread_num()].run(pass, coefficients, tiles[i], past_cache);
    }
  }

 private:
  std::vector<CpuMarch<Sc>> marches_;
};

}  // namespace bora
