// Chooses the CPU sweep's tiles, which take whole rows, and shares them among threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "lattice/arena.hpp"
#include "lattice/cpu/worker.hpp"

namespace bora {

template <class S, class F, class M = PlainModel<S>>
using CpuScheme =
    Scheme<S, F, VectorLayout<typename F::Word, M::stored_size, Simd<typename F::Real>::size>, M>;

template <class Sc>
class CpuSweep {
  using Real = typename Sc::Real;

 public:
  static constexpr RowLayout rows{Simd<Real>::size, true};
  /// Rules that read cells get one step in each pass: their second would double the time to compile.
  static constexpr bool steps_cells = false;

  CpuSweep(const Coefficients<Real>& coefficients, std::int64_t /*shared_memory_limit*/)
      : workers_(omp_get_max_threads()) {
    if constexpr (std::is_same_v<Sc, CpuScheme<D2Q9, Fp32>> || std::is_same_v<Sc, CpuScheme<D3Q19, Fp32>>)
      tuned_ = ordered::TunedLoops::create(Sc::dimensions, coefficients.acceleration);
  }

  /// The state between two steps is held as it is stored, so a format that rounds takes one.
  int most_steps() const { return Sc::Format::dithered ? 1 : 2; }

  TileShape shape(int steps, std::int64_t row_length) const {
    return {0, cpu::Rings<typename Sc::Directions, Real>::most_rows(steps, row_length), 1024,
            std::ssize(workers_)};
  }

  void run(Queue& /*queue*/, const Pass& pass, const Coefficients<Real>& coefficients, int steps,
           std::span<const Tile> tiles) {
    constexpr std::int64_t cached_bytes = 8 << 20;
    std::int64_t cells = 0;
    for (const Tile& tile : tiles) {
      const cpu::Strip all(tile, Sc::dimensions);
      cells += std::int64_t{all.size.x} * all.size.y * all.size.z;
      map_.extend(pass.links, all.in_arena(all.size.x, all.high.y, all.high.z));
    }
    const bool past_cache = cells * std::int64_t{sizeof(typename Sc::Layout::Cell)} > cached_bytes;
    // With one tile each, a thread finds its own from the last pass in its cache.
    omp_set_schedule(tiles.size() > workers_.size() ? omp_sched_dynamic : omp_sched_static, 1);
#pragma omp parallel for schedule(runtime) \
    num_threads(static_cast<int>(workers_.size())) if (tiles.size() > 1)
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      workers_[omp_get_thread_num()].run({pass, coefficients, map_}, tuned_.get(), steps, tiles[i],
                                         past_cache);
    }
  }

 private:
  std::vector<cpu::Worker<Sc>> workers_;
  cpu::VectorMap<Simd<Real>> map_;  ///< so a sweep serves one link map
  std::unique_ptr<ordered::TunedLoops> tuned_;
};

}  // namespace bora
