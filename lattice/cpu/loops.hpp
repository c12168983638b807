// The loops of a CPU's sweep, as the compiler makes them for any scheme. In a function of its own, each has
// all the registers.
#pragma once

#include <bit>

#include "lattice/cpu/rings.hpp"
#include "lattice/cpu/vector_map.hpp"
#include "lattice/scheme.hpp"

namespace bora::cpu {

/// Whole vectors of cells, which lie one after another in the arena, the state and the rings.
struct Line {
  std::int64_t index;  ///< in the arena
  Index cell;          ///< the first, in the global grid
  int pitch;           ///< after this many, it goes on in the next row

  Index cell_at(int x) const { return cell + Index{x % pitch, x / pitch, 0}; }
};

/// Each works on a line from `begin` up to `end`. Pointers into a state are those of the cell `begin`.
template <class Sc>
class Loops {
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
  using LeavingRows = typename Rings<S, Real>::LeavingRows;
  using ArrivingRows = typename Rings<S, Real>::ArrivingRows;
  static constexpr int lanes = T::size, vector_words = lanes * Sc::stored_size;

 public:
  /// What the steps of a pass share.
  struct Shared {
    const Pass& pass;
    const Coefficients<Real>& coefficients;
    const VectorMap<T>& map;
  };

  [[gnu::flatten, gnu::noinline]] static void find_keeps(const Coefficients<Real>& shared, const Line& line,
                                                         int begin, int end, const Word* from, Real* keeps) {
    const Coefficients<Real> coefficients = shared;  // a copy, which no store can change
    for (int x = begin; x < end;) {
      auto cell = cast<Real>(line.cell_at(x));
      for (const int last = std::min(end, (x / line.pitch + 1) * line.pitch); x < last;
           x += lanes, cell.x += lanes, from += vector_words) {
        const T time = coefficients.template column_time<S::dimensions>(
            T(cell.x) + load_lanes<T>(lane_indices.data()), T(cell.y));
        coefficients.local_keep(load(from), time, T(cell[S::march])).store_aligned(keeps + x);
      }
    }
  }

  /// Meanwhile it fetches half of each vector from `ahead` on, or the whole. The processor's own guesses come
  /// too late for a loop this long.
  [[gnu::flatten, gnu::noinline]] static void emit(const Coefficients<Real>& coefficients,
                                                   const LeavingRows& to, int begin, int end,
                                                   const Word* from, const Real* keeps, const Word* ahead,
                                                   bool fetches_whole) {
    constexpr int bytes = vector_words * sizeof(Word), half = lines_in(bytes / 2);
    const LeavingRows rows = to;
    for (typename Rings<S, Real>::Leaving f{rows, begin}; f.x < end;
         f.x += lanes, from += vector_words, ahead += vector_words) {
      unroll<lines_in(bytes)>([&]<int I>() {
        if (I < half || fetches_whole) __builtin_prefetch(ahead + I * cache_line / sizeof(Word), 0, 2);
      });
      Sc::collide(load(from), T::load_aligned(keeps + f.x), coefficients, f);
    }
  }

  /// If it is `Corrected`, each vector must have some correction.
  template <bool Corrected>
  [[gnu::flatten, gnu::noinline]] static void gather(const Shared& shared, const Line& line,
                                                     const ArrivingRows& from, int begin, int end, Word* to,
                                                     const void* corrections, bool past_cache) {
    Coefficients<Real> coefficients = shared.coefficients;
    // Adding -0 changes not even a zero's sign, so this agrees with a tuned loop, which adds nothing.
    if (coefficients.acceleration == Vec3<Real>{}) coefficients.acceleration = -Vec3<Real>{};
    const ArrivingRows rows = from;
    for (typename Rings<S, Real>::Arriving f{rows, begin}; f.x < end; f.x += lanes, to += vector_words) {
      VectorSums sums;
      Sc::begin_sums(f, sums);
      if constexpr (Corrected) correct(shared, line.index + f.x, corrections, sums);
      Sc::end_sums(f, sums);
      VectorState state;
      Sc::finish(sums, coefficients, state);
      const Codes codes = encoded(shared.pass, state, line, static_cast<int>(f.x));
      if (past_cache) {
        store<true>(codes, to);
      } else {
        store<false>(codes, to);
      }
    }
  }

 private:
  /// A vector's state. Where memory holds just that, it is read in place and as needed, which spares
  /// registers.
  static BORA_PORTABLE decltype(auto) load(const Word* vector) {
    if constexpr (!Format::dithered && Sc::first_stored == 0) {
      return *reinterpret_cast<const VectorState*>(vector);
    } else {
      Codes codes;
      unroll<Sc::stored_size>(
          [&]<int I>() { codes[I] = load_lanes<typename Codes::value_type>(vector + I * lanes); });
      return Sc::template decode<T>(codes);
    }
  }

  static void correct(const Shared& shared, std::int64_t index, const void* corrections, VectorSums& sums) {
    const LinkWord* const words = shared.map.words(index);
    std::uint32_t left = Math::lanes_with(load_lanes<Bits>(words), corrected_bit);
    const auto* next = static_cast<const typename Sc::CellCorrection*>(corrections) +
                       shared.pass.links.correction(Slot::of(index).segment, words[std::countr_zero(left)]);
    for (; left != 0; left &= left - 1, ++next) {
      unroll<VectorSums::size>([&]<int I>() {
        sums.values[I] = Math::add_in_lane(sums.values[I], std::countr_zero(left), next->sums.values[I]);
      });
    }
  }

  static Codes encoded(const Pass& pass, const VectorState& state, const Line& line, int x) {
    Bits keys(0);
    if constexpr (Format::dithered) {
      const Bits numbers = load_lanes<Bits>(lane_indices.data());
      keys = Bits(dither_key(line.cell_at(x), *pass.batch_step + pass.step_offset)) +
             numbers * Bits(dither_key({1}));
    }
    return Sc::encode(state, keys);
  }

  template <bool PastCache>
  static void store(const Codes& codes, Word* to) {
    unroll<Sc::stored_size>([&]<int I>() { store_lanes<PastCache>(codes[I], to + I * lanes); });
  }
};

}  // namespace bora::cpu
