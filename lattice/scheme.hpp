// A stencil, a number format, a memory layout and a model: what one set of kernels is compiled for.
#pragma once

#include "lattice/format.hpp"
#include "lattice/layout.hpp"
#include "lattice/model.hpp"
#include "lattice/streaming.hpp"

namespace bora {

template <class S, class F, class L, class M = PlainModel<S>>
struct Scheme : M {
  using Stencil = S;
  using Format = F;
  using Layout = L;
  using Model = M;
  using Real = typename F::Real;
  static constexpr int dimensions = S::dimensions;
  using CellState = StateOf<M, Real>;
  using CellCorrection = Correction<SumsOf<M, Real>>;
  template <class T>
  using Codes = std::array<typename F::template Code<T>, M::stored_size>;
  static constexpr int first_stored = CellState::size - M::stored_size;

  template <class T>
  static BORA_PORTABLE StateOf<M, T> decode(const Codes<T>& codes) {
    std::array<T, M::stored_size> values;
    F::template decode<T>(codes, values);
    StateOf<M, T> state;
    unroll<M::stored_size>([&]<int I>() { state.values[first_stored + I] = values[I]; });
    M::complete(state);
    return state;
  }

  template <class T, class X>
  static BORA_PORTABLE Codes<T> encode(const bora::State<dimensions, T, X>& state, BitsOf<T> dither) {
    std::array<T, M::stored_size> values;
    unroll<M::stored_size>([&]<int I>() { values[I] = state.values[first_stored + I]; });
    Codes<T> codes;
    F::encode(values, dither, codes);
    return codes;
  }

  static BORA_PORTABLE CellState open(const typename L::Cell& cell) {
    Codes<Real> codes;
    L::unpack(cell, codes);
    return decode<Real>(codes);
  }

  static BORA_PORTABLE CellState load(const void* field, std::int64_t index) {
    return open(L::load(field, Slot::of(index)));
  }

  static BORA_PORTABLE void store(void* field, Slot slot, const CellState& state, std::uint32_t dither) {
    L::store(field, slot, L::pack(encode(state, dither)));
  }
};

}  // namespace bora
