// The GPU sweep's kernel. A thread block owns a tile and a ring of halo threads for each step, and marches
// along the last axis. Sideways populations pass through shared memory; the rest stay in registers.
#pragma once

#include "lattice/scheme.hpp"

namespace bora {

/// A tile of `Width` by `Rows` cells, advanced by `Steps`, with `Blocks` of them on each multiprocessor.
template <class Sc, int Steps, int Width, int Rows, int Blocks>
struct MarchShape {
  using Scheme = Sc;
  using S = typename Sc::Stencil;
  static constexpr int steps = Steps, width = Width, rows = Rows, blocks = Blocks;
  static constexpr int reach = S::dimensions - 2;
  static_assert(reach == 1 || Rows == 1);

  /// The cells of the tile and its first `rings` rings.
  static constexpr int cells_within(int rings) { return (Width + 2 * rings) * (Rows + 2 * reach * rings); }

  static constexpr int pitch = Width + 2 * Steps, area = cells_within(Steps);
  static constexpr int threads = (area + 31) / 32 * 32;

  // Shared memory holds arrays of `area` numbers. Two sets of sideways populations take turns, so that one
  // barrier for each step is enough; after them come each step's held populations.
  static constexpr int sideways = place_among<S::is_sideways>, rising = place_among<S::rises>;
  static constexpr int shared_bytes = (2 * sideways + Steps * rising) * area * sizeof(typename Sc::Real);
};

/// A thread's cell in the plane of the tile. The tile's own come first, and then the rings from the inside
/// out, so that whole warps drop out of the later steps.
struct Seat {
  int x, y;
};

template <class Shape>
__device__ __forceinline__ Seat seat_of(int thread) {
  Seat seat{thread % Shape::width, thread / Shape::width};
  unroll<Shape::steps>([&]<int Inner>() {
    constexpr int ring = Inner + 1, row = Shape::reach * (Shape::width + 2 * Inner);
    const int place = thread - Shape::cells_within(Inner), side = place - 2 * row;
    if (place < 0) return;
    if (side < 0) {
      seat = {(place < row ? place : place - row) - Inner, place < row ? -ring : Shape::rows + Inner};
    } else {
      seat = {side % 2 == 0 ? -ring : Shape::width + Inner, side / 2 - Shape::reach * ring};
    }
  });
  return seat;
}

/// One plane of one step, as `Column::advance` needs it.
template <class Shape>
struct SharedPlane {
  using Sc = typename Shape::Scheme;
  using S = typename Sc::Stencil;
  using Real = typename Sc::Real;

  Real* sideways;  ///< at this thread's cell
  Real* kept;
  const Populations<Real>& f;
  const LinkMapView& links;
  const void* corrections;
  LinkWord previous, current;
  std::uint32_t segment, plane_segments;

  template <int I>
  __device__ __forceinline__ Real at(int offset) const {
    if constexpr (S::is_sideways(I)) {
      return sideways[place_among<S::is_sideways, I> * Shape::area + offset];
    } else {
      return f[I];
    }
  }
  template <int I>
  __device__ __forceinline__ Real own() const {
    return at<I>(0);
  }
  template <int I>
  __device__ __forceinline__ Real arriving() const {
    return at<I>(-component(I, 0) - Shape::reach * component(I, 1) * Shape::pitch);
  }
  template <int I>
  __device__ __forceinline__ Real& held() {
    return kept[place_among<S::rises, I> * Shape::area];
  }

  __device__ __forceinline__ void correct(Sums<S::dimensions, Real>& sums) const {
    if (((previous | current) & corrected_bit) == 0) return;
    const auto* all = static_cast<const typename Sc::CellCorrection*>(corrections);
    if ((current & corrected_bit) != 0) {  // the whole block would otherwise wait for it in the next plane
      const auto* next = &all[links.correction(segment, current)].sums.values;
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&next->front()));
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&next->back()));
    }
    if ((previous & corrected_bit) != 0) all[links.correction(segment - plane_segments, previous)].add_to(sums);
  }
};

template <class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    march_kernel(const Pass pass, const Coefficients<typename Shape::Scheme::Real> coefficients,
                 const Tile* __restrict__ tiles) {
  using Sc = typename Shape::Scheme;
  using S = typename Sc::Stencil;
  using Real = typename Sc::Real;
  constexpr int steps = Shape::steps, set = Shape::sideways * Shape::area;
  extern __shared__ __align__(16) char shared_memory[];

  const Tile tile = tiles[blockIdx.x];
  const int thread = static_cast<int>(threadIdx.x);
  const Seat seat = seat_of<Shape>(min(thread, Shape::area - 1));
  const bool owns = thread < Shape::cells_within(0) && seat.x < tile.size.x && seat.y < tile.size.y;
  Real* const shared =
      reinterpret_cast<Real*>(shared_memory) + (seat.y + Shape::reach * steps) * Shape::pitch + seat.x + steps;

  // Threads past the stored cells repeat the nearest one: only cut links, or cells that no one owns, lead there.
  const int x = max(tile.low.x, min(seat.x, tile.high.x)), y = max(tile.low.y, min(seat.y, tile.high.y));
  Slot slot = Slot::of(tile.first + x + std::int64_t{y} * tile.row_stride);
  const auto ahead = [&](int planes) { return Slot{slot.segment + planes * tile.plane_segments, slot.lane}; };
  slot = ahead(tile.low.z);

  std::uint32_t dither = 0;
  if constexpr (Sc::Format::dithered) {
    const Index cell = cast<std::int64_t>(tile.corner) + Index{seat.x, seat.y};
    dither = dither_key(cell, *pass.batch_step + pass.step_offset);
  }

  // Each plane's state and link word are asked for one plane early, and its page two.
  auto next = Sc::Layout::load(pass.source, slot);
  LinkWord next_word = pass.links.word(slot);
  std::uint32_t next_page = tile.low.z < tile.high.z ? pass.links.segments[ahead(1).segment].page : open_page;
  std::array<LinkWord, steps + 1> words{};
  std::array<Column<S, Real>, steps> columns{};

#pragma unroll 1
  for (int z = tile.low.z; z < tile.size.z + steps; ++z) {
    auto state = Sc::open(next);
    unroll<steps>([&]<int I>() { words[steps - I] = words[steps - I - 1]; });
    words[0] = next_word;
    if (z < tile.high.z) next = Sc::Layout::load(pass.source, ahead(1));
    next_word = next_page == open_page ? 0 : pass.links.page(next_page)[slot.lane];
    next_page = z + 1 < tile.high.z ? pass.links.segments[ahead(2).segment].page : open_page;

    unroll<steps>([&]<int Step>() {
      Real* const sideways = shared + (steps == 1 ? z & 1 : Step) * set;
      Populations<Real> f;
      if (thread < Shape::cells_within(steps - Step)) {
        collide<S>(state, coefficients.keep, f);
        for_each_direction<S>([&]<int I>() {
          if constexpr (S::is_sideways(I)) sideways[place_among<S::is_sideways, I> * Shape::area] = f[I];
        });
      }
      __syncthreads();
      if (thread < Shape::cells_within(steps - Step - 1)) {
        SharedPlane<Shape> plane{sideways,
                                 shared + 2 * set + Step * Shape::rising * Shape::area,
                                 f,
                                 pass.links,
                                 pass.corrections[Step],
                                 words[Step + 1],
                                 words[Step],
                                 ahead(-Step).segment,
                                 tile.plane_segments};
        columns[Step].advance(plane, words[Step + 1], words[Step], coefficients.acceleration, state);
        if (Step == steps - 1 && owns && z >= steps) {
          Index along;
          along[S::march] = z - steps;
          Sc::store(pass.destination, ahead(-steps), state, dither + dither_key(along));
        }
      }
    });
    slot = ahead(1);
  }
}

}  // namespace bora
