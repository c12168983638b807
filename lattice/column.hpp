// Streaming, as a line of cells along the march sees it. Both sweeps are loops around `Column::advance`.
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

/// Carries what has reached the cells of a line so far, from one plane to the next.
template <class S, class T>
struct Column {
  static constexpr int rising_count = place_among<S::rises>;

  Sums<S::dimensions, T> sums;         ///< of the previous plane's cell, which lacks the falling populations
  std::array<T, rising_count> rising;  ///< on their way to this plane's cell

  /// Takes in one plane's populations, which completes the previous plane's cell. `plane` supplies
  ///   own<i>()       this cell's population i
  ///   arriving<i>()  population i of the cell in this plane from which it reaches this line
  ///   held<i>()      a place to keep a rising population until the next plane
  ///   correct(sums)  the previous cell's correction, if it has one
  template <class Plane, class Real>
  BORA_PORTABLE void advance(Plane& plane, BitsOf<T> previous, BitsOf<T> current,
                             const Vec3<Real>& acceleration, State<S::dimensions, T>& completed) {
    Populations<T> f;
    for_each_direction<S>([&]<int I>() {
      if constexpr (S::rises(I)) {
        f[I] = rising[place_among<S::rises, I>];
      } else {
        f[I] = plane.template arriving<I>();
      }
    });
    if (Arithmetic<T>::any(previous | current, wall_bits)) {
      bounce_back(plane, previous, current, f);
      plane.correct(sums);
    }
    end_sums<S>(f, sums);
    finish(sums, acceleration, completed);
    begin_sums<S>(f, sums);
    for_each_direction<S>([&]<int I>() {
      if constexpr (S::rises(I)) rising[place_among<S::rises, I>] = plane.template arriving<I>();
    });
  }

 private:
  /// Replaces what arrives along a cut link, so that it does not matter what lies beyond.
  template <class Plane>
  static BORA_PORTABLE void bounce_back(Plane& plane, BitsOf<T> previous, BitsOf<T> current, Populations<T>& f) {
    for_each_direction<S>([&]<int I>() {
      T& back = f[opposite(I)];
      if constexpr (S::rises(I)) {
        T& held = plane.template held<I>();
        back = Arithmetic<T>::where_any(previous, 1U << I, held, back);
        held = plane.template own<I>();
      } else if constexpr (I != rest_direction) {
        back = Arithmetic<T>::where_any(current, 1U << I, plane.template own<I>(), back);
      }
    });
  }
};

}  // namespace bora
