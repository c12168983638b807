// The CPU's vector of cells.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <xsimd/xsimd.hpp>

#include "lattice/number.hpp"

namespace bora {

template <class Real>
using Simd = xsimd::batch<Real>;

/// The compiler's own vector type, which converts between widths and selects by sign where xsimd does not.
template <class Lane, std::size_t Count = Simd<Lane>::size>
using NativeVector [[gnu::vector_size(Count * sizeof(Lane))]] = Lane;

inline constexpr int cache_line = 64;
constexpr int lines_in(int bytes) { return (bytes + cache_line - 1) / cache_line; }

inline constexpr std::array<std::int32_t, 16> lane_indices{0, 1, 2,  3,  4,  5,  6,  7,
                                                           8, 9, 10, 11, 12, 13, 14, 15};

/// Loads one value for each lane, converting it if need be.
template <class Batch, class Stored>
BORA_PORTABLE Batch load_lanes(const Stored* from) {
  NativeVector<Stored, Batch::size> stored;
  std::memcpy(&stored, from, sizeof stored);
  const auto lanes = __builtin_convertvector(stored, NativeVector<typename Batch::value_type>);
  return Batch(reinterpret_cast<typename Batch::register_type>(lanes));
}

template <class R>
struct Arithmetic<xsimd::batch<R>> {
  using T = Simd<R>;
  using Real = R;
  using Lane = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  using Bits = Simd<Lane>;

  static BORA_PORTABLE T mad(T a, T b, T c) { return xsimd::fma(a, b, c); }
  static BORA_PORTABLE T product_less(T a, T b, T c) { return xsimd::fms(a, b, c); }
  static BORA_PORTABLE T less_product(T a, T b, T c) { return xsimd::fnma(b, c, a); }
  static BORA_PORTABLE T reciprocal(T a) { return T(1) / a; }
  static BORA_PORTABLE T root(T a) { return xsimd::sqrt(a); }
  static BORA_PORTABLE T max(T a, T b) { return xsimd::max(a, b); }

  template <class U>
  static BORA_PORTABLE U where_any(Bits bits, std::uint32_t mask, U yes, U no) {
    using Values = NativeVector<typename U::value_type>;
    const auto chosen = (reinterpret_cast<NativeVector<Lane>>(bits.data) & mask) != 0;
    const Values result = chosen ? reinterpret_cast<Values>(yes.data) : reinterpret_cast<Values>(no.data);
    return U(reinterpret_cast<typename U::register_type>(result));
  }

  static BORA_PORTABLE bool any(Bits bits, std::uint32_t mask) {
    return !xsimd::all((bits & Bits(mask)) == Bits(0));
  }

  /// Bit i tells whether lane i has any bit of the mask.
  static BORA_PORTABLE std::uint32_t lanes_with(Bits bits, std::uint32_t mask) {
    const auto has = ((bits & Bits(mask)) != Bits(0)).data;
#if defined(__AVX512F__)
    return has;
#elif defined(__AVX__)
    return sizeof(R) == 4 ? _mm256_movemask_ps(_mm256_castsi256_ps(has))
                          : _mm256_movemask_pd(_mm256_castsi256_pd(has));
#else
    std::uint32_t set = 0;
    for (std::size_t lane = 0; lane < T::size; ++lane)
      set |= (reinterpret_cast<NativeVector<Lane>>(has)[lane] & 1) << lane;
    return set;
#endif
  }

  /// Adds to one lane alone.
  static BORA_PORTABLE T add_in_lane(T sums, int lane, R value) {
#ifdef __AVX512F__
    if constexpr (sizeof(R) == 4) {
      return _mm512_mask_add_ps(sums, 1U << lane, sums, T(value));
    } else {
      return _mm512_mask_add_pd(sums, 1U << lane, sums, T(value));
    }
#else
    return xsimd::select(load_lanes<T>(lane_indices.data()) == T(static_cast<R>(lane)), sums + T(value),
                         sums);
#endif
  }

  static BORA_PORTABLE T from_signed(Bits bits) {
    return xsimd::to_float(reinterpret<Simd<std::make_signed_t<Lane>>>(bits));
  }
  static BORA_PORTABLE Bits to_bits(T a) { return reinterpret<Bits>(a); }
  static BORA_PORTABLE T from_bits(Bits bits) { return reinterpret<T>(bits); }

 private:
  template <class To, class From>
  static BORA_PORTABLE To reinterpret(From from) {
    return To(reinterpret_cast<typename To::register_type>(from.data));
  }
};

/// Stores the lanes at an aligned place, narrowing them if need be. `PastCache` spares the read of the old
/// contents that an ordinary store costs: a third of a sweep's memory traffic.
template <bool PastCache, class Batch, class Stored>
BORA_PORTABLE void store_lanes(Batch batch, Stored* to) {
  using Narrow = NativeVector<Stored, Batch::size>;
  const auto stored =
      __builtin_convertvector(reinterpret_cast<NativeVector<typename Batch::value_type>>(batch.data), Narrow);
#ifdef __AVX__
  if constexpr (PastCache && sizeof stored == 64) {
    return _mm512_stream_ps(reinterpret_cast<float*>(to), reinterpret_cast<__m512>(stored));
  } else if constexpr (PastCache && sizeof stored == 32) {
    return _mm256_stream_ps(reinterpret_cast<float*>(to), reinterpret_cast<__m256>(stored));
  } else if constexpr (PastCache) {
    return _mm_stream_ps(reinterpret_cast<float*>(to), reinterpret_cast<__m128>(stored));
  }
#endif
  std::memcpy(std::assume_aligned<sizeof stored>(to), &stored, sizeof stored);
}

/// A thread's time in a sweep. Within it, subnormal numbers count as zero: they fill the fluid ahead of a
/// run's first sound wave, and some processors take a hundred cycles over each. At its end, stores past the
/// cache become visible to other threads.
class SweepScope {
#ifdef __SSE2__
 public:
  SweepScope() { _mm_setcsr(control_ | flush_to_zero | denormals_are_zero); }
  SweepScope(const SweepScope&) = delete;
  SweepScope& operator=(const SweepScope&) = delete;
  ~SweepScope() {
    _mm_setcsr(control_);
    _mm_sfence();
  }

 private:
  static constexpr unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
  unsigned control_ = _mm_getcsr();
#endif
};

}  // namespace bora
