// One step of a CPU thread's march through a tile, a vector of cells at a time. Each row is collided into a
// ring of three rows of populations, from which the row before it gathers. What a cell has gathered so far
// waits in its column for the next plane.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "lattice/scheme.hpp"
#include "lattice/simd.hpp"

namespace bora {

template <class Sc>
class CpuMarch {
  using S = typename Sc::Directions;
  using Format = typename Sc::Format;
  using Word = typename Format::Word;
  using Real = typename Sc::Real;
  using T = Simd<Real>;
  using Math = Arithmetic<T>;
  using Bits = BitsOf<T>;
  using VectorState = StateOf<Sc, T>;
  using VectorSums = SumsOf<Sc, T>;
  using Codes = typename Sc::template Codes<T>;
  using Rising = std::array<T, place_among<S::rises>>;

  /// What a vector of cells carries from one plane to the next.
  struct Column {
    VectorSums sums;
    Rising rising;  ///< on their way to the next plane's cells
  };

  static constexpr int lanes = T::size, populations = place_among<S::has>, reach = S::dimensions - 2;
  /// Long rows are marched in strips of at most this many cells: 256 with a halo fit one. A constant keeps
  /// every address in the ring a fixed offset.
  static constexpr int widest_strip = 272, pitch = widest_strip + 4 * lanes;
  static constexpr int cache_line = 64, vector_words = lanes * Sc::stored_size;
  static constexpr int vector_lines = (vector_words * sizeof(Word) + cache_line - 1) / cache_line;
  static constexpr int early_lines = vector_lines / 2;

 public:
  /// The width of the strips that rows of this length are cut into.
  static int strip_width(std::int64_t row_length) {
    const std::int64_t strips = (row_length + widest_strip - 1) / widest_strip;
    return static_cast<int>((row_length + strips * lanes - 1) / (strips * lanes) * lanes);
  }

  /// What each row of a tile adds to the columns.
  static std::int64_t column_bytes(std::int64_t row_length) {
    return strip_width(row_length) / lanes * sizeof(Column);
  }

  /// Where a tile's cells lie in an array.
  template <class W>
  struct Rows {
    W* words;
    std::int64_t first, row_stride, plane_stride;

    std::int64_t index(int x, int y, int z) const { return first + x + y * row_stride + z * plane_stride; }
    W* at(int x, int y, int z) const { return words + index(x, y, z) * Sc::stored_size; }
  };

  template <class W>
  static Rows<W> rows_of(W* words, const Tile& tile) {
    return {words, tile.first, tile.row_stride, std::int64_t{tile.plane_segments} * segment_size};
  }

  /// One row of a strip and a vector on each side, on its way from a first step to a second.
  using Relay = std::array<Word, pitch * Sc::stored_size>;

  /// The cells of a tile from `begin` up to `end` along x, and what a step does with them.
  struct Strip {
    const Pass& pass;
    const Coefficients<Real>& coefficients;
    Tile tile;
    int begin, end;
    Rows<const Word> source;
    Rows<Word> destination;
    const void* corrections;
    bool past_cache;

    std::int64_t row(int y, int z) const { return rows_of(source.words, tile).index(0, y, z); }
    Index cell(Index at) const {
      return cast<std::int64_t>(tile.corner) + (reach == 0 ? Index{at.x, at.z} : at);
    }
  };

  void prepare(const Strip& strip) {
    const auto count =
        static_cast<std::size_t>((strip.end - strip.begin + lanes - 1) / lanes) * strip.tile.size.y;
    if (columns_.size() >= count) return;
    columns_.resize(count);
    held_.resize(count);
  }

  /// Takes in row y of plane z, which completes the row before it in the plane before. To be called for each
  /// row of the tile and of its halo, in order; rows further out are ignored.
  void take(const Strip& strip, int y, int z) {
    const Tile& tile = strip.tile;
    if (y < -reach || y >= tile.size.y + reach || z < -1 || z > tile.size.z) return;
    const bool is_last = y >= tile.high.y;
    const Word* next =
        strip.source.at(strip.begin, is_last ? tile.low.y : y + 1, std::min(z + is_last, tile.high.z));
    if (y >= tile.low.y && y <= tile.high.y && z >= tile.low.z && z <= tile.high.z)
      emit_row(strip, y, z, next);
    if (y >= reach) gather_row(strip, y - reach, z, next);
  }

 private:
  /// One vector's place in the march, as `stream` needs it.
  struct Plane {
    std::array<const Real*, 3> rows;  ///< of y - 1, y and y + 1
    const Rising& rising;
    Rising& held;
    const Strip& strip;
    Bits previous;
    const LinkWord* previous_words;
    std::uint32_t previous_segment;

    template <int I>
    BORA_PORTABLE T own() const {
      return T::load_aligned(rows[1] + place_among<S::has, I> * pitch);
    }
    template <int I>
    BORA_PORTABLE T passing() const {
      return T::load_unaligned(rows[1 - reach * component(I, 1)] + place_among<S::has, I> * pitch -
                               component(I, 0));
    }
    template <int I>
    BORA_PORTABLE T arriving() const {
      return S::rises(I) ? rising[place_among<S::rises, I>] : passing<I>();
    }
    template <int I>
    BORA_PORTABLE T leaving() const {
      return S::rises(I) ? held[place_among<S::rises, I>] : own<I>();
    }

    BORA_PORTABLE void at_wall(VectorSums& sums) {
      for_each_direction<S>([&]<int I>() {
        if constexpr (S::rises(I)) held[place_among<S::rises, I>] = own<I>();
      });
      std::uint32_t left = Math::lanes_with(previous, corrected_bit);
      if (left == 0) return;
      const auto* next =
          static_cast<const typename Sc::CellCorrection*>(strip.corrections) +
          strip.pass.links.correction(previous_segment, previous_words[std::countr_zero(left)]);
      for (; left != 0; left &= left - 1, ++next) {
        unroll<VectorSums::size>([&]<int I>() {
          sums.values[I] = Math::add_in_lane(sums.values[I], std::countr_zero(left), next->sums.values[I]);
        });
      }
    }
  };

  /// Asks for some of a vector's cache lines. The processor's own guesses come too late for a loop this long.
  template <int Begin, int End>
  static BORA_PORTABLE void prefetch(const Word* vector) {
    unroll<End - Begin>(
        [&]<int I>() { __builtin_prefetch(vector + (Begin + I) * cache_line / sizeof(Word)); });
  }

  /// The populations of a strip of row y, after one vector of its left neighbour's.
  Real* ring_row(int y) {
    return ring_.data() + (reach == 0 ? 0 : (y + 3) % 3) * populations * pitch + lanes;
  }

  static T local_keep(const Strip& strip, const VectorState& state, Index at) {
    const auto cell = cast<Real>(strip.cell(at));
    const T time = strip.coefficients.template column_time<S::dimensions>(
        T(cell.x) + load_lanes<T>(lane_indices.data()), T(cell.y));
    return strip.coefficients.local_keep(state, time, T(cell[S::march]));
  }

  /// `next` is the row that will be emitted after this one. Fetching it is spread over both loops.
  [[gnu::flatten, gnu::noinline]] void emit_row(const Strip& strip, int y, int z, const Word* next) {
    const int begin = std::max(strip.begin - lanes, 0), end = std::min(strip.end + 1, strip.tile.size.x);
    const std::int64_t row = strip.row(y, z);
    const SegmentLinks* const segments = strip.pass.links.segments;
    const T keep(strip.coefficients.keep);
    const bool varies = strip.coefficients.varies;
    const Word* from = strip.source.at(begin, y, z);
    next -= (strip.begin - begin) * Sc::stored_size;
    Real* to = ring_row(y) + begin - strip.begin;
    __builtin_prefetch(segments + Slot::of(row + begin).segment + strip.tile.plane_segments);
    for (int x = begin; x < end; x += lanes, from += vector_words, next += vector_words, to += lanes) {
      if (segments[Slot::of(row + x).segment].page == solid_page) continue;
      prefetch<0, early_lines>(next);
      Codes codes;
      unroll<Sc::stored_size>(
          [&]<int I>() { codes[I] = load_lanes<typename Codes::value_type>(from + I * lanes); });
      const VectorState state = Sc::template decode<T>(codes);
      PopulationSets<S, T> f;
      Sc::collide(state, varies ? local_keep(strip, state, {x, y, z}) : keep, strip.coefficients, f);
      for_each_direction<S>([&]<int I>() { f[I].store_aligned(to + place_among<S::has, I> * pitch); });
    }
  }

  /// Completes row y of plane z - 1.
  [[gnu::flatten, gnu::noinline]] void gather_row(const Strip& strip, int y, int z, const Word* next) {
    const LinkMapView links = strip.pass.links;
    const Coefficients<Real> coefficients = strip.coefficients;
    const bool has_current = z >= 0 && z < strip.tile.size.z, has_previous = z > 0,
               past_cache = strip.past_cache;
    const int begin = strip.begin, vectors = (strip.end - begin + lanes - 1) / lanes;
    const std::int64_t first = strip.row(y, z) + begin;
    const std::uint32_t plane_segments = strip.tile.plane_segments;
    const std::array<const Real*, 3> rows{ring_row(y - 1), ring_row(y), ring_row(y + 1)};
    Column* column = columns_.data() + y * vectors;
    Rising* held = held_.data() + y * vectors;
    const Rows<Word>& destination = strip.destination;
    Word* to = destination.at(begin, y, std::max(z - 1, 0));
    const std::int64_t to_next_row =
        (reach == 0 ? destination.plane_stride : destination.row_stride) * Sc::stored_size;

    for (int x = 0; x < vectors * lanes;
         x += lanes, ++column, ++held, next += vector_words, to += vector_words) {
      const auto [segment, lane] = Slot::of(first + x);
      const std::uint32_t page = has_current ? links.segments[segment].page : solid_page;
      const std::uint32_t previous_page =
          has_previous ? links.segments[segment - plane_segments].page : solid_page;
      const LinkWord* const previous_words = links.page(previous_page) + lane;
      Plane plane{{rows[0] + x, rows[1] + x, rows[2] + x},
                  column->rising,
                  *held,
                  strip,
                  load_lanes<Bits>(previous_words),
                  previous_words,
                  segment - plane_segments};
      if (page != solid_page || previous_page != solid_page) {
        prefetch<early_lines, vector_lines>(next);
        VectorSums sums;  // a copy, which the compiler may keep in registers
        VectorState state;
        unroll<VectorSums::size>([&]<int I>() { sums.values[I] = column->sums.values[I]; });
        stream<Sc>(plane, plane.previous, load_lanes<Bits>(links.page(page) + lane), coefficients, sums,
                   state);
        unroll<VectorSums::size>([&]<int I>() { column->sums.values[I] = sums.values[I]; });
        if (previous_page != solid_page) {
          const Codes codes = encoded(strip, state, {begin + x, y, z - 1});
          if (past_cache) {
            store<true>(codes, to);
          } else {
            prefetch<0, vector_lines>(to + to_next_row);  // a store that misses holds up all that follow it
            store<false>(codes, to);
          }
        }
      }
      for_each_direction<S>([&]<int I>() {
        if constexpr (S::rises(I)) column->rising[place_among<S::rises, I>] = plane.template passing<I>();
      });
    }
  }

  static Codes encoded(const Strip& strip, const VectorState& state, Index at) {
    Bits keys(0);
    if constexpr (Format::dithered) {
      const Bits numbers = load_lanes<Bits>(lane_indices.data());
      keys = Bits(dither_key(strip.cell(at), *strip.pass.batch_step + strip.pass.step_offset)) +
             numbers * Bits(dither_key({1}));
    }
    return Sc::encode(state, keys);
  }

  template <bool PastCache>
  static void store(const Codes& codes, Word* to) {
    unroll<Sc::stored_size>([&]<int I>() { store_lanes<PastCache>(codes[I], to + I * lanes); });
  }

  alignas(cache_line) std::array<Real, (1 + 2 * reach) * populations * pitch> ring_{};
  std::vector<Column> columns_;
  std::vector<Rising> held_;  ///< the previous plane's own, kept only beside walls
};

}  // namespace bora
