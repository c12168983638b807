// The GPU sweep's kernel. A thread block owns a tile and a ring of halo threads for each step, and marches
// along the last axis. Sideways populations pass through shared memory; the rest stay in registers.
#pragma once

#include "lattice/scheme.hpp"

namespace bora {

/// A tile of `Width` by `Rows` cells, advanced by `Steps`, with `Blocks` of them on each multiprocessor.
template <class Sc, int Steps, int Width, int Rows, int Blocks>
struct MarchShape {
  using Scheme = Sc;
  using S = typename Sc::Directions;
  static constexpr int steps = Steps, width = Width, rows = Rows, blocks = Blocks;
  static constexpr int reach = S::dimensions - 2;
  static_assert(reach == 1 || Rows == 1);

  /// The cells of the tile and its first `rings` rings.
  static constexpr int cells_within(int rings) { return (Width + 2 * rings) * (Rows + 2 * reach * rings); }

  static constexpr int pitch = Width + 2 * Steps, area = cells_within(Steps);
  static constexpr int threads = (area + 31) / 32 * 32;

  // Shared memory holds arrays of `area` numbers, one for each sideways population. With two sets that take
  // turns, one barrier for each step is enough. Rising populations are read a plane late, and need one more.
  static constexpr bool is_prompt(int direction) { return S::is_sideways(direction) && !S::rises(direction); }
  static constexpr bool is_late(int direction) { return S::is_sideways(direction) && S::rises(direction); }
  static constexpr int prompt_set = place_among<is_prompt> * area, late_set = place_among<is_late> * area;
  static constexpr int late_turns = Steps == 1 ? 3 : 2;
  static constexpr int shared_bytes =
      (2 * prompt_set + Steps * late_turns * late_set) * sizeof(typename Sc::Real);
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

/// Hides where a value came from, so that what is computed from it is neither redone nor done early.
template <class T>
__device__ __forceinline__ T opaque(T value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// One plane of one step, as `stream` needs it. The pointers are at this thread's cell.
template <class Shape>
struct SharedPlane {
  using Sc = typename Shape::Scheme;
  using S = typename Sc::Directions;
  using Real = typename Sc::Real;

  const Real* prompt;
  const Real* late;  ///< the previous plane's
  const PopulationSets<S, Real>& f;
  std::array<Real, S::sets> risen;  ///< the previous plane's populations along the march
  const LinkMapView& links;
  const void* corrections;
  LinkWord previous, current;
  std::uint32_t segment, plane_segments;

  template <int I>
  __device__ __forceinline__ Real at(int offset) const {
    if constexpr (Shape::is_prompt(I)) {
      return prompt[place_among<Shape::is_prompt, I> * Shape::area + offset];
    } else if constexpr (Shape::is_late(I)) {
      return late[place_among<Shape::is_late, I> * Shape::area + offset];
    } else {
      return S::rises(I) ? risen[I / direction_count] : f[I];
    }
  }
  template <int I>
  __device__ __forceinline__ Real leaving() const {
    return at<I>(0);
  }
  template <int I>
  __device__ __forceinline__ Real arriving() const {
    return at<I>(-component(I, 0) - Shape::reach * component(I, 1) * Shape::pitch);
  }

  __device__ __forceinline__ void at_wall(SumsOf<Sc, Real>& sums) const {
    if (((previous | current) & corrected_bit) == 0) return;
    // Both places are looked up at once, since the whole thread block waits for each load in turn.
    const std::uint32_t here = opaque((current & corrected_bit) != 0 ? segment : segment - plane_segments);
    const std::uint32_t behind = (previous & current & corrected_bit) != 0 ? here - plane_segments : here;
    const std::uint32_t coming = links.correction(here, current), due = links.correction(behind, previous);
    const auto* all = static_cast<const typename Sc::CellCorrection*>(corrections);
    if ((previous & corrected_bit) != 0) all[due].add_to(sums);
    if ((current & corrected_bit) != 0) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&all[coming].sums.values.front()));
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&all[coming].sums.values.back()));
    }
  }
};

/// Only the plain model has a kernel of its own for a uniform rate.
template <class Shape, bool RateVaries>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    march_kernel(const Pass pass, const Coefficients<typename Shape::Scheme::Real> coefficients,
                 const Tile* __restrict__ tiles) {
  using Sc = typename Shape::Scheme;
  using S = typename Sc::Directions;
  using Real = typename Sc::Real;
  constexpr int steps = Shape::steps, straight_up = rest_direction + collision::stride(S::march);
  extern __shared__ __align__(16) char shared_memory[];

  const Tile tile = tiles[blockIdx.x];
  const int thread = static_cast<int>(threadIdx.x);
  const Seat seat = seat_of<Shape>(min(thread, Shape::area - 1));
  const bool owns = thread < Shape::cells_within(0) && seat.x < tile.size.x && seat.y < tile.size.y;
  Real* const shared = reinterpret_cast<Real*>(shared_memory) +
                       (seat.y + Shape::reach * steps) * Shape::pitch + seat.x + steps;

  // Threads past the stored cells repeat the nearest one: only cut links, or cells that no one owns, lead
  // there.
  const int x = max(tile.low.x, min(seat.x, tile.high.x)), y = max(tile.low.y, min(seat.y, tile.high.y));
  Slot slot = Slot::of(tile.first + x + std::int64_t{y} * tile.row_stride);
  slot.lane = opaque(slot.lane);
  const auto ahead = [&](int planes) { return Slot{slot.segment + planes * tile.plane_segments, slot.lane}; };
  slot = ahead(tile.low.z);

  const Index cell = cast<std::int64_t>(tile.corner) + Index{seat.x, seat.y};
  const std::uint32_t dither =
      Sc::Format::dithered ? dither_key(cell, *pass.batch_step + pass.step_offset) : 0;
  const Real column_time =
      coefficients.template column_time<S::dimensions>(Real(int(cell.x)), Real(int(cell.y)));

  // Each plane's state and link word are asked for one plane early, and its page two.
  auto next = Sc::Layout::load(pass.source, slot);
  std::array<LinkWord, steps + 2> words{pass.links.word(slot)};  // from the next plane's back
  std::uint32_t next_page = tile.low.z < tile.high.z ? pass.links.segments[ahead(1).segment].page : open_page;
  std::array<SumsOf<Sc, Real>, steps> sums{};
  std::array<std::array<Real, S::sets>, steps> risen{};
  int turn = 0;

#pragma unroll 1
  for (int z = tile.low.z; z < tile.size.z + steps; ++z) {
    auto state = Sc::open(next);
    unroll<steps + 1>([&]<int I>() { words[steps + 1 - I] = words[steps - I]; });
    const int last_turn = turn;
    turn = turn + 1 == Shape::late_turns ? 0 : turn + 1;
    if (z < tile.high.z) next = Sc::Layout::load(pass.source, ahead(1));

    unroll<steps>([&]<int Step>() {
      Real* const prompt = shared + (steps == 1 ? z & 1 : Step) * Shape::prompt_set;
      Real* const late = shared + 2 * Shape::prompt_set + Step * Shape::late_turns * Shape::late_set;
      PopulationSets<S, Real> f;
      if (thread < Shape::cells_within(steps - Step)) {
        const auto along = static_cast<Real>(tile.corner[S::march] + z - Step);
        const bool varies = RateVaries && (Sc::is_plain || coefficients.varies);
        Sc::collide(state, varies ? coefficients.local_keep(state, column_time, along) : coefficients.keep,
                    coefficients, f);
        for_each_direction<S>([&]<int I>() {
          if constexpr (Shape::is_prompt(I)) prompt[place_among<Shape::is_prompt, I> * Shape::area] = f[I];
          if constexpr (Shape::is_late(I)) {
            late[turn * Shape::late_set + place_among<Shape::is_late, I> * Shape::area] = f[I];
          }
        });
      }
      if constexpr (Step == 0) {
        words[0] = pass.links.page(next_page)[slot.lane];
        next_page = z + 1 < tile.high.z ? pass.links.segments[ahead(2).segment].page : open_page;
      }
      __syncthreads();
      if (thread < Shape::cells_within(steps - Step - 1)) {
        const LinkWord previous = words[Step + 2], current = words[Step + 1];
        SharedPlane<Shape> plane{prompt,
                                 late + last_turn * Shape::late_set,
                                 f,
                                 risen[Step],
                                 pass.links,
                                 pass.corrections[Step],
                                 previous,
                                 current,
                                 ahead(-Step).segment,
                                 tile.plane_segments};
        stream<Sc>(plane, previous, current, coefficients, sums[Step], state);
        unroll<S::sets>([&]<int Set>() {
          if constexpr (S::has(in_set(Set, straight_up))) risen[Step][Set] = f[in_set(Set, straight_up)];
        });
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
