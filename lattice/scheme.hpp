// A stencil, a number format and a memory layout: what one set of kernels is compiled for.
#pragma once

#include "lattice/collision.hpp"
#include "lattice/format.hpp"
#include "lattice/layout.hpp"
#include "lattice/relaxation.hpp"
#include "lattice/streaming.hpp"

namespace bora {

template <class S, class F, class L>
struct Scheme {
  using Stencil = S;
  using Format = F;
  using Layout = L;
  using Real = typename F::Real;
  static constexpr int dimensions = S::dimensions;
  using CellState = State<dimensions, Real>;
  using CellCorrection = Correction<dimensions, Real>;
  using Codes = std::array<typename F::template Code<Real>, CellState::size>;

  static BORA_PORTABLE CellState open(const typename L::Cell& cell) {
    Codes codes;
    L::unpack(cell, codes);
    CellState state;
    F::template decode<Real>(codes, state.values);
    return state;
  }

  static BORA_PORTABLE CellState load(const void* field, std::int64_t index) {
    return open(L::load(field, Slot::of(index)));
  }

  static BORA_PORTABLE void store(void* field, Slot slot, const CellState& state, std::uint32_t dither) {
    Codes codes;
    F::encode(state.values, dither, codes);
    L::store(field, slot, L::pack(codes));
  }
};

}  // namespace bora
