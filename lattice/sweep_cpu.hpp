// The CPU sweep. A thread marches a tile of whole rows along the last axis, a vector of cells at a time.
#pragma once

#include <omp.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "lattice/arena.hpp"
#include "lattice/scheme.hpp"
#include "lattice/simd.hpp"

namespace bora {

template <class S, class F>
using CpuScheme =
    Scheme<S, F, VectorLayout<typename F::Word, state_size(S::dimensions), Simd<typename F::Real>::size>>;

/// One thread's march through one tile. Three rows of populations stay in the first-level cache, and the
/// tile's columns in the second.
template <class Sc>
class CpuMarch {
  using S = typename Sc::Stencil;
  using Format = typename Sc::Format;
  using Word = typename Format::Word;
  using Real = typename Sc::Real;
  using T = Simd<Real>;
  using Bits = BitsOf<T>;
  using Codes = std::array<typename Format::template Code<T>, Sc::CellState::size>;
  using Rising = std::array<T, place_among<S::rises>>;
  /// What a vector of cells carries from one plane to the next.
  struct Column {
    Sums<S::dimensions, T> sums;
    Rising rising;  ///< on their way to the next plane's cells
  };
  static constexpr int lanes = T::size, populations = place_among<S::has>, reach = S::dimensions - 2;
  /// Cells in a stretch of a row. A constant keeps every address in the inner loops a fixed offset.
  static constexpr int stretch = 256, pitch = stretch + 2 * lanes;

 public:
  static constexpr std::size_t column_bytes = sizeof(Column) / lanes;

  [[gnu::flatten]] void run(const Pass& pass, const Coefficients<Real>& coefficients, const Tile& tile,
                            bool past_cache) {
    const int vectors = (tile.size.x + lanes - 1) / lanes;
    const auto count = static_cast<std::size_t>(vectors) * tile.size.y;
    if (columns_.size() < count) {
      columns_.resize(count);
      held_.resize(count);
    }
    const Context context{pass, coefficients, tile, vectors, past_cache};
    for (int z = -1; z <= tile.size.z; ++z) {
      for (int x = 0; x < tile.size.x; x += stretch) {
        for (int y = -reach; y < tile.size.y + reach; ++y) {
          emit_row(context, x, y, z);
          if (y >= reach) gather_row(context, x, y - reach, z);
        }
      }
    }
    finish_stores();
  }

 private:
  struct Context {
    Pass pass;
    Coefficients<Real> coefficients;
    Tile tile;
    int vectors;
    bool past_cache;

    bool is_stored(int y, int z) const {
      return y >= tile.low.y && y <= tile.high.y && z >= tile.low.z && z <= tile.high.z;
    }
    std::int64_t row(int y, int z) const {
      return tile.first + std::int64_t{y} * tile.row_stride + std::int64_t{z} * tile.plane_segments * segment_size;
    }
    Index cell(Index at) const { return cast<std::int64_t>(tile.corner) + (reach == 0 ? Index{at.x, at.z} : at); }
    std::uint32_t page(std::int64_t index) const { return pass.links.segments[Slot::of(index).segment].page; }
    Bits words(std::uint32_t number, std::int64_t index) const {
      return load_lanes<Bits>(pass.links.page(number) + Slot::of(index).lane);
    }
  };

  struct Plane {
    std::array<const Real*, 3> rows;  ///< of y - 1, y and y + 1, at this vector
    const Rising& rising;
    Rising& held;
    const Context& context;
    Bits previous;
    std::int64_t previous_index;

    template <int I>
    T own() const {
      return T::load_aligned(rows[1] + place_among<S::has, I> * pitch);
    }
    template <int I>
    T passing() const {
      return T::load_unaligned(rows[1 - reach * component(I, 1)] + place_among<S::has, I> * pitch - component(I, 0));
    }
    template <int I>
    T arriving() const {
      return S::rises(I) ? rising[place_among<S::rises, I>] : passing<I>();
    }
    template <int I>
    T leaving() const {
      return S::rises(I) ? held[place_among<S::rises, I>] : own<I>();
    }
    void at_wall(Sums<S::dimensions, T>& sums) {
      for_each_direction<S>([&]<int I>() {
        if constexpr (S::rises(I)) held[place_among<S::rises, I>] = own<I>();
      });
      if (!Arithmetic<T>::any(previous, corrected_bit)) return;
      constexpr int size = Sums<S::dimensions, T>::size;
      const auto* corrections = static_cast<const typename Sc::CellCorrection*>(context.pass.corrections[0]);
      const std::uint32_t segment = Slot::of(previous_index).segment;
      const LinkWord* words = context.pass.links.page(context.page(previous_index)) + Slot::of(previous_index).lane;
      for (int lane = 0; lane < lanes; ++lane) {
        if ((words[lane] & corrected_bit) == 0) continue;
        const auto& add = corrections[context.pass.links.correction(segment, words[lane])].sums.values;
        const Bits only = load_lanes<Bits>(lane_bits.data());
        unroll<size>([&]<int I>() {
          sums.values[I] = Arithmetic<T>::where_any(only, 1U << lane, sums.values[I] + T(add[I]), sums.values[I]);
        });
      }
    }
  };

  static constexpr auto lane_bits = [] {
    std::array<std::uint32_t, lanes> bits{};
    for (int lane = 0; lane < lanes; ++lane) bits[lane] = 1U << lane;
    return bits;
  }();

  /// The populations of a stretch of row y, after one vector of its left neighbour's.
  Real* ring_row(int y) { return ring_.data() + (reach == 0 ? 0 : (y + 3) % 3) * populations * pitch + lanes; }

  static T keep_of(const Context& context, const State<S::dimensions, T>& state, Index at) {
    if (!context.coefficients.varies) return T(context.coefficients.keep);
    const auto cell = cast<Real>(context.cell(at));
    std::array<Real, lanes> x;
    for (int lane = 0; lane < lanes; ++lane) x[lane] = cell.x + static_cast<Real>(lane);
    const T time = context.coefficients.template column_time<S::dimensions>(load_lanes<T>(x.data()), T(cell.y));
    return context.coefficients.local_keep(state, time, T(cell[S::march]));
  }

  void emit_row(const Context& context, int begin, int y, int z) {
    if (!context.is_stored(y, z)) return;
    const std::int64_t row = context.row(y, z);
    const int end = std::min(begin + stretch + 1, context.tile.size.x);
    for (int x = std::max(begin - lanes, 0); x < end; x += lanes) {
      if (context.page(row + x) == solid_page) continue;
      const Word* from = static_cast<const Word*>(context.pass.source) + (row + x) * Sc::CellState::size;
      Codes codes;
      unroll<Sc::CellState::size>(
          [&]<int I>() { codes[I] = load_lanes<typename Codes::value_type>(from + I * lanes); });
      State<S::dimensions, T> state;
      Format::template decode<T>(codes, state.values);
      Populations<T> f;
      collide<S>(state, keep_of(context, state, {x, y, z}), f);
      Real* to = ring_row(y) + x - begin;
      for_each_direction<S>([&]<int I>() { f[I].store_aligned(to + place_among<S::has, I> * pitch); });
    }
  }

  void gather_row(const Context& context, int begin, int y, int z) {
    const std::int64_t row = context.row(y, z), previous_row = context.row(y, z - 1);
    const bool has_current = z < context.tile.size.z && z >= 0, has_previous = z > 0;
    const int end = std::min(begin + stretch, context.tile.size.x);
    const std::array<const Real*, 3> rows{ring_row(y - 1), ring_row(y), ring_row(y + 1)};
    for (int x = begin; x < end; x += lanes) {
      const std::size_t place = static_cast<std::size_t>(y) * context.vectors + x / lanes;
      const Bits current = context.words(has_current ? context.page(row + x) : open_page, row + x);
      const std::uint32_t previous_page = has_previous ? context.page(previous_row + x) : solid_page;
      const Bits previous = context.words(previous_page, previous_row + x);
      const int along = x - begin;
      Plane plane{{rows[0] + along, rows[1] + along, rows[2] + along}, columns_[place].rising, held_[place], context, previous, previous_row + x};
      State<S::dimensions, T> state;
      stream<S>(plane, previous, current, context.coefficients.acceleration, columns_[place].sums, state);
      for_each_direction<S>([&]<int I>() {
        if constexpr (S::rises(I)) columns_[place].rising[place_among<S::rises, I>] = plane.template passing<I>();
      });
      if (previous_page != solid_page) store(context, state, previous_row + x, {x, y, z - 1});
    }
  }

  static void store(const Context& context, const State<S::dimensions, T>& state, std::int64_t index, Index at) {
    std::array<std::uint32_t, lanes> keys{};
    if constexpr (Format::dithered) {
      const std::uint32_t key = dither_key(context.cell(at), *context.pass.batch_step + context.pass.step_offset);
      for (int lane = 0; lane < lanes; ++lane) keys[lane] = key + dither_key({lane});
    }
    Codes codes;
    Format::encode(state.values, load_lanes<Bits>(keys.data()), codes);
    Word* to = static_cast<Word*>(context.pass.destination) + index * Sc::CellState::size;
    unroll<Sc::CellState::size>([&]<int I>() { store_lanes(codes[I], to + I * lanes, context.past_cache); });
  }

  alignas(64) std::array<Real, (1 + 2 * reach) * populations * pitch> ring_{};
  std::vector<Column> columns_;
  std::vector<Rising> held_;  ///< the previous plane's own, kept only beside walls
};

template <class Sc>
class CpuSweep {
 public:
  static constexpr RowLayout rows{Simd<typename Sc::Real>::size, true};
  static constexpr int compiled_steps = 1;

  CpuSweep(const Coefficients<typename Sc::Real>& /*coefficients*/, std::int64_t /*shared_memory_limit*/) : marches_(omp_get_max_threads()) {}

  int most_steps() const { return 1; }

  TileShape shape(int /*steps*/, std::int64_t row_length) const {
    constexpr std::int64_t cache_bytes = 512 << 10;
    const auto row_bytes = row_length * static_cast<std::int64_t>(CpuMarch<Sc>::column_bytes);
    return {0, std::max<std::int64_t>(cache_bytes / row_bytes, 8), 1024, static_cast<std::int64_t>(marches_.size())};
  }

  void run(Queue& /*queue*/, const Pass& pass, const Coefficients<typename Sc::Real>& coefficients, int /*steps*/, std::span<const Tile> tiles) {
    constexpr std::int64_t cached_bytes = 8 << 20;
    std::int64_t cells = 0;
    for (const Tile& tile : tiles) cells += std::int64_t{tile.size.x} * tile.size.y * tile.size.z;
    const bool past_cache = cells * std::int64_t{sizeof(typename Sc::Layout::Cell)} > cached_bytes;
    // With one tile each, a thread finds its own from the last pass in its cache.
    omp_set_schedule(tiles.size() > marches_.size() ? omp_sched_dynamic : omp_sched_static, 1);
#pragma omp parallel for schedule(runtime) num_threads(static_cast<int>(marches_.size())) if (tiles.size() > 1)
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      marches_[omp_get_thread_num()].run(pass, coefficients, tiles[i], past_cache);
    }
  }

 private:
  std::vector<CpuMarch<Sc>> marches_;
};

}  // namespace bora
