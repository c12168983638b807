// The CPU's vector of cells.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <xsimd/xsimd.hpp>

#include "lattice/number.hpp"

namespace bora {

template <class Real>
using Simd = xsimd::batch<Real>;

template <class R>
struct Arithmetic<xsimd::batch<R>> {
  using T = Simd<R>;
  using Real = R;
  using Lane = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  using Bits = Simd<Lane>;

  static BORA_PORTABLE T mad(T a, T b, T c) { return xsimd::fma(a, b, c); }
  static BORA_PORTABLE T reciprocal(T a) { return T(1) / a; }
  static BORA_PORTABLE T root(T a) { return xsimd::sqrt(a); }
  static BORA_PORTABLE T max(T a, T b) { return xsimd::max(a, b); }

  template <class U>
  static BORA_PORTABLE U where_any(Bits bits, std::uint32_t mask, U yes, U no) {
    return xsimd::select(reinterpret<typename U::batch_bool_type>((bits & Bits(mask)) == Bits(0)), no, yes);
  }

  static BORA_PORTABLE bool any(Bits bits, std::uint32_t mask) {
    return !xsimd::all((bits & Bits(mask)) == Bits(0));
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

/// Loads one value for each lane, widening it if need be.
template <class Batch, class Stored>
BORA_PORTABLE Batch load_lanes(const Stored* from) {
  using Lane = typename Batch::value_type;
  if constexpr (std::is_same_v<Lane, Stored>) {
    return Batch::load_unaligned(from);
  } else {
    std::array<Lane, Batch::size> lanes;
    for (std::size_t i = 0; i < Batch::size; ++i) lanes[i] = from[i];
    return Batch::load_unaligned(lanes.data());
  }
}

/// Stores the lanes at an aligned place, narrowing them if need be. `past_cache` spares the read of the old
/// contents that an ordinary store costs: a third of a sweep's memory traffic.
template <class Batch, class Stored>
BORA_PORTABLE void store_lanes(Batch batch, Stored* to, [[maybe_unused]] bool past_cache) {
  using Lane = typename Batch::value_type;
  if constexpr (std::is_same_v<Lane, Stored>) {
#if defined(__AVX512F__)
    if (past_cache) return _mm512_stream_ps(reinterpret_cast<float*>(to), reinterpret_cast<__m512>(batch.data));
#elif defined(__AVX__)
    if (past_cache) return _mm256_stream_ps(reinterpret_cast<float*>(to), reinterpret_cast<__m256>(batch.data));
#endif
    batch.store_aligned(to);
  } else {
    std::array<Lane, Batch::size> lanes;
    batch.store_unaligned(lanes.data());
    for (std::size_t i = 0; i < Batch::size; ++i) to[i] = static_cast<Stored>(lanes[i]);
  }
}

/// Makes stores past the cache visible to other threads.
inline void finish_stores() {
#ifdef __AVX__
  _mm_sfence();
#endif
}

}  // namespace bora
