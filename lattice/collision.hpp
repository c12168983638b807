// Rebuilds a cell's populations from its state, with the stress relaxed.
#pragma once

#include "lattice/number.hpp"
#include "lattice/state.hpp"
#include "lattice/stencil.hpp"

namespace bora {
namespace collision {

/// What a step along an axis adds to a direction's number.
constexpr int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }

/// Regularised collision with recursive third-order terms (Malaspinas 2015, arXiv:1505.06900), without which
/// D3Q19 is noisy at high Reynolds numbers.
template <class T, class X>
BORA_PORTABLE void recursive(const State<3, T, X>& state, T keep, Populations<T>& f) {
  const T density = state.excess() + constant<T>(1);
  std::array<T, 3> momentum, normal, flux, full_flux, face;
  normal[0] = keep * state.normal(0);
  normal[1] = keep * state.normal(1);
  normal[2] = -normal[0] - normal[1];
  unroll<3>([&]<int A>() {
    face[A] = momentum[A] = density * state.velocity(A);
    flux[A] = mad(momentum[A], state.velocity(A), normal[A]);
    full_flux[A] = scaled_add(1.0 / 3, density, flux[A]);
  });
  const T base = scaled_add(-1.5, flux[0] + flux[1] + flux[2], state.excess());
  const T edge_base = constant<T>(1.0 / 36) * base, face_base = constant<T>(1.0 / 18) * base;
  f[rest_direction] = constant<T>(1.0 / 3) * base;

  for_each_pair<3>([&]<int A, int B>() {
    const T u = state.velocity(A), v = state.velocity(B);
    const T shear = keep * state.shear(A, B), twice = shear + shear;
    const T cross = mad(momentum[A], v, shear);
    const T abb = mad(full_flux[B], u, twice * v), aab = mad(full_flux[A], v, twice * u);
    face[A] = face[A] - abb;  // the faces carry the momentum that the edges do not
    face[B] = face[B] - aab;
    const T even = scaled_add(0.125, flux[A] + flux[B], edge_base);
    const T along = scaled_add(0.25, cross, even), across = scaled_add(-0.25, cross, even);
    const T sum = abb + aab, difference = abb - aab;
    f[rest_direction + stride(A) + stride(B)] = scaled_add(0.25, sum, along);
    f[rest_direction - stride(A) - stride(B)] = scaled_add(-0.25, sum, along);
    f[rest_direction + stride(A) - stride(B)] = scaled_add(0.25, difference, across);
    f[rest_direction - stride(A) + stride(B)] = scaled_add(-0.25, difference, across);
  });
  unroll<3>([&]<int A>() {
    const T even = scaled_add(0.25, flux[A], face_base);
    f[rest_direction + stride(A)] = scaled_add(0.5, face[A], even);
    f[rest_direction - stride(A)] = scaled_add(-0.5, face[A], even);
  });
}

// `central` keeps the moment of orders (a, b, c) at the direction with components (a - 1, b - 1, c - 1).

/// The total order of a moment along the axes from `begin` up to `end`.
constexpr int moment_order(int place, int begin, int end) {
  return begin == end ? 0 : component(place, begin) + 1 + moment_order(place, begin + 1, end);
}

/// Whether a moment can differ from zero once the axes before `axis` have left the fluid's frame.
constexpr bool is_present(int place, int axis, int dimensions) {
  const int central = moment_order(place, axis, dimensions);
  return central == 0 || central == 2 || (central == 1 && moment_order(place, 0, axis) > 0);
}

/// Calls `body.operator()<axis, i, j, k>()` for each line i, j, k of the stencil along each axis in turn.
template <class S, class Body>
BORA_PORTABLE void for_each_line(Body&& body) {
  unroll<S::dimensions>([&]<int A>() {
    for_each_direction<S>([&]<int I>() {
      if constexpr (component(I, A) < 0) body.template operator()<A, I, I + stride(A), I + 2 * stride(A)>();
    });
  });
}

/// Central Hermite moments above second order are zero. They are shifted to the grid's frame and expanded
/// into populations one axis at a time. Each is halved for every axis along which its order is not zero.
template <class S, class T, class X>
BORA_PORTABLE void central(const State<S::dimensions, T, X>& state, T keep, Populations<T>& f) {
  constexpr int dimensions = S::dimensions, zeroth = dimensions == 3 ? 0 : 9;
  const T half_keep = constant<T>(0.5) * keep, quarter_keep = constant<T>(0.25) * keep;
  f[zeroth] = state.excess() + constant<T>(1);
  unroll<dimensions>([&]<int A>() { f[zeroth + 2 * stride(A)] = half_keep * state.normal(A); });
  for_each_pair<dimensions>(
      [&]<int A, int B>() { f[zeroth + stride(A) + stride(B)] = quarter_keep * state.shear(A, B); });

  for_each_line<S>([&]<int A, int I, int J, int K>() {
    constexpr bool zero = is_present(I, A, dimensions), one = is_present(J, A, dimensions);
    if constexpr (zero || one) {
      const T u = state.velocity(A), half_u = constant<T>(0.5) * u;
      T both;  // the first moment before the shift, plus the one after it
      if constexpr (zero && one) {
        both = f[J];
        f[J] = mad(half_u, f[I], both);
        both = both + f[J];
      } else if constexpr (zero) {
        both = f[J] = half_u * f[I];
      } else {
        both = f[J] + f[J];
      }
      if constexpr (is_present(K, A, dimensions)) {
        f[K] = mad(u, both, f[K]);
      } else {
        f[K] = u * both;
      }
    }
  });

  f[zeroth] = state.excess();
  for_each_line<S>([&]<int A, int I, int J, int K>() {
    const T even = scaled_add(1.0 / 6, f[I], f[K]), odd = f[J];
    f[J] = scaled_add(-2, even, f[I]);
    f[I] = even - odd;
    f[K] = even + odd;
  });
}

}  // namespace collision

/// `keep` is the share of the stress that survives: one less the relaxation rate.
template <class S, class T, class X>
BORA_PORTABLE void collide(const State<S::dimensions, T, X>& state, T keep, Populations<T>& f) {
  if constexpr (S::is_product) {
    collision::central<S>(state, keep, f);
  } else {
    collision::recursive(state, keep, f);
  }
}

}  // namespace bora
