// How a cell's numbers are stored. `Code<T>` is a stored number while it is in a register.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "core/unroll.hpp"
#include "core/vec.hpp"
#include "lattice/number.hpp"

namespace bora {

/// What the dither of a global cell at a step is made from. It is linear, so that sweeps can step it along.
BORA_PORTABLE std::uint32_t dither_key(Index cell, std::int64_t step = 0) {
  const auto at = cast<std::uint32_t>(cell);
  return at.x * 0x9E3779B1U + at.y * 0x85EBCA77U + at.z * 0xC2B2AE3DU +
         static_cast<std::uint32_t>(step) * 0x27D4EB2FU;
}

template <class R>
struct Floating {
  using Real = R;
  using Word = R;
  template <class T>
  using Code = T;
  static constexpr bool dithered = false;

  template <class T, std::size_t N>
  static BORA_PORTABLE void decode(const std::array<T, N>& codes, std::array<T, N>& values) {
    unroll<N>([&]<int I>() { values[I] = codes[I]; });
  }

  template <class T, std::size_t N>
  static BORA_PORTABLE void encode(const std::array<T, N>& values, BitsOf<T> /*key*/,
                                   std::array<T, N>& codes) {
    decode(values, codes);
  }
};

using Fp32 = Floating<float>;
using Fp64 = Floating<double>;

/// 16-bit fixed point from -1/4 to 1/4, computed on in FP32. Rounding is dithered, so a change far smaller
/// than the last place still adds up. A cell with a value out of range is stored as one that reads back as
/// NaN.
struct Fixed16 {
  using Real = float;
  using Word = std::uint16_t;
  template <class T>
  using Code = BitsOf<T>;
  static constexpr bool dithered = true;

  static constexpr double resolution = 1.0 / (1 << 17);
  /// Floats from 96 to 96.5 are `resolution` apart and differ only in their low 16 bits, which are the code.
  static constexpr double bias = 96.25;
  static constexpr std::uint32_t high_bits = 0x42C00000, code_bits = 0xFFFF;

  template <class T, std::size_t N>
  static BORA_PORTABLE void decode(const std::array<Code<T>, N>& codes, std::array<T, N>& values) {
    using Math = Arithmetic<T>;
    unroll<N>(
        [&]<int I>() { values[I] = Math::from_bits(codes[I] | Code<T>(high_bits)) - constant<T>(bias); });
    values[0] = Math::where_any(codes[0], code_bits, values[0], T(std::numeric_limits<float>::quiet_NaN()));
  }

  /// A key of zero rounds to the nearest. Bits of a code above the sixteenth are undefined.
  template <class T, std::size_t N>
  static BORA_PORTABLE void encode(const std::array<T, N>& values, BitsOf<T> key,
                                   std::array<Code<T>, N>& codes) {
    using Math = Arithmetic<T>;
    using Bits = BitsOf<T>;
    key = (key ^ (key >> 16)) * Bits(0x7FEB352DU);
    key = (key ^ (key >> 15)) * Bits(0x846CA68BU);
    const T noise = Math::from_signed(key);
    Bits stray(0);
    unroll<N>([&]<int I>() {
      codes[I] = Math::to_bits(scaled_add(resolution / 0x1p32, noise, values[I]) + constant<T>(bias));
      stray = stray | (codes[I] ^ Bits(high_bits));
    });
    codes[0] = Math::where_any(stray, ~code_bits, Bits(0), codes[0]);
  }
};

}  // namespace bora
