// Streaming, as a line of cells along the march sees it. Both sweeps are loops around `stream`.
#pragma once

#include "lattice/link_map.hpp"
#include "lattice/moments.hpp"

namespace bora {

/// What a boundary rule adds to a cell's sums, beyond bouncing back.
template <int D, class Real>
struct alignas(16) Correction {
  Sums<D, Real> sums;

  BORA_PORTABLE void add_to(Sums<D, Real>& total) const {
    const Correction loaded = *this;  // in 16-byte pieces
    unroll<Sums<D, Real>::size>([&]<int I>() { total.values[I] += loaded.sums.values[I]; });
  }
};

/// Takes in one plane's populations, which completes the previous plane's cell of a line. `sums` carries what
/// has reached the line's next cell from one plane to the next. `plane` supplies, for each direction i,
///   arriving<i>()  what streams along i to this plane's cell, or to the previous plane's if i falls
///   leaving<i>()   this plane's cell's own population, or the previous plane's if i rises
/// and then
///   at_wall(sums)  which adds the previous cell's correction, if it has one
template <class S, class T, class Plane, class Real>
BORA_PORTABLE void stream(Plane& plane, BitsOf<T> previous, BitsOf<T> current, const Vec3<Real>& acceleration,
                          Sums<S::dimensions, T>& sums, State<S::dimensions, T>& completed) {
  Populations<T> f;
  for_each_direction<S>([&]<int I>() { f[I] = plane.template arriving<I>(); });
  if (Arithmetic<T>::any(previous | current, wall_bits)) {
    // What arrives along a cut link is replaced, so that it does not matter what lies beyond.
    for_each_direction<S>([&]<int I>() {
      if constexpr (I != rest_direction) {
        T& back = f[opposite(I)];
        back = Arithmetic<T>::where_any(S::rises(I) ? previous : current, 1U << I, plane.template leaving<I>(), back);
      }
    });
    plane.at_wall(sums);
  }
  end_sums<S>(f, sums);
  finish(sums, acceleration, completed);
  begin_sums<S>(f, sums);
}

}  // namespace bora
