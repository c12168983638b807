// The velocity sets.
#pragma once

#include <array>

#include "core/direction.hpp"
#include "core/unroll.hpp"

namespace bora {

/// The number of axes along which a direction moves.
constexpr int order_of(int direction) {
  return (component(direction, 0) != 0 ? 1 : 0) + (component(direction, 1) != 0 ? 1 : 0) +
         (component(direction, 2) != 0 ? 1 : 0);
}

template <int Dimensions, int MaxOrder>
struct Stencil {
  static constexpr int dimensions = Dimensions;
  /// Sweeps march along the last axis.
  static constexpr int march = Dimensions - 1;
  /// Whether this is the product of three velocities along each axis.
  static constexpr bool is_product = MaxOrder == Dimensions;

  static constexpr bool has(int direction) {
    return order_of(direction) <= MaxOrder && (Dimensions == 3 || component(direction, 2) == 0);
  }

  static constexpr DirectionSet directions() {
    DirectionSet set = 0;
    for (int i = 0; i < direction_count; ++i) set |= has(i) && i != rest_direction ? 1U << i : 0U;
    return set;
  }

  template <class Real = double>
  static constexpr Real weight(int direction) {
    constexpr double rest = !is_product ? 1.0 / 3 : Dimensions == 2 ? 4.0 / 9 : 8.0 / 27;
    constexpr double face = rest / (is_product ? 4 : 6), edge = face / (is_product ? 4 : 2);
    const int order = order_of(direction);
    return order == 0 ? Real(rest) : order == 1 ? Real(face) : order == 2 ? Real(edge) : Real(edge / 4);
  }

  /// Whether a direction moves on to the next plane of the march.
  static constexpr bool rises(int direction) { return has(direction) && component(direction, march) > 0; }
  /// Whether a direction leaves the line of the march.
  static constexpr bool is_sideways(int direction) {
    return has(direction) && order_of(direction) > (component(direction, march) != 0 ? 1 : 0);
  }
};

using D2Q9 = Stencil<2, 2>;
using D3Q19 = Stencil<3, 2>;
using D3Q27 = Stencil<3, 3>;

/// How many directions before `direction` pass the test: its place in an array of only those that do.
template <bool (*Test)(int), int Direction = direction_count>
inline constexpr int place_among = [] {
  int count = 0;
  for (int i = 0; i < Direction; ++i) count += Test(i) ? 1 : 0;
  return count;
}();

/// Calls `body.operator()<i>()` for each direction of the stencil, the one at rest included.
template <class S, class Body>
BORA_PORTABLE void for_each_direction(Body&& body) {
  unroll<direction_count>([&]<int I>() {
    if constexpr (S::has(I)) body.template operator()<I>();
  });
}

/// Populations less their weights, by direction. Those outside the stencil are never touched.
template <class T>
using Populations = std::array<T, direction_count>;

}  // namespace bora
