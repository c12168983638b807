// What a cell stores, and the sums of populations that it is made from.
#pragma once

#include <array>

#include "core/portable.hpp"

namespace bora {

constexpr int shear_count(int dimensions) { return dimensions == 3 ? 3 : 1; }
/// The place of the component ab among the shear components: yz, xz, xy in 3D.
constexpr int shear_place(int dimensions, int a, int b) { return dimensions == 3 ? 3 - a - b : 0; }
constexpr int state_size(int dimensions) { return 2 * dimensions + shear_count(dimensions); }

/// What a model adds to the fluid's moments.
struct NoExtras {
  static constexpr int size = 0;
  /// Whether the first is a share of the relaxation time.
  static constexpr bool has_eddy_time = false;
};

/// A cell after streaming, in lattice units.
template <int D, class T, class Extras = NoExtras>
struct State {
  static constexpr int size = state_size(D) + Extras::size;
  std::array<T, size> values;

  BORA_PORTABLE T& extra(int n) { return values[state_size(D) + n]; }
  BORA_PORTABLE const T& extra(int n) const { return values[state_size(D) + n]; }

  /// Density less one.
  BORA_PORTABLE T& excess() { return values[0]; }
  BORA_PORTABLE const T& excess() const { return values[0]; }

  /// Momentum over density with this step's body force already added, so that collision needs no force. The
  /// fluid's velocity is less by half the acceleration.
  BORA_PORTABLE T& velocity(int a) { return values[1 + a]; }
  BORA_PORTABLE const T& velocity(int a) const { return values[1 + a]; }

  /// The traceless non-equilibrium stress before collision, off the diagonal.
  BORA_PORTABLE T& shear(int a, int b) { return values[1 + D + shear_place(D, a, b)]; }
  BORA_PORTABLE const T& shear(int a, int b) const { return values[1 + D + shear_place(D, a, b)]; }

  /// The same on the diagonal. The last component follows from the others, and is not stored.
  BORA_PORTABLE T& stored_normal(int a) { return values[1 + D + shear_count(D) + a]; }
  BORA_PORTABLE T normal(int a) const {
    constexpr int first = 1 + D + shear_count(D);
    if (a < D - 1) return values[first + a];
    return D == 2 ? -values[first] : -values[first] - values[state_size(D) - 1];
  }
};

/// Raw moments of the populations that reach a cell, up to second order, and then a model's own.
template <int D, class T, int Extra = 0>
struct Sums {
  static constexpr int size = state_size(D) + 1 + Extra;
  std::array<T, size> values;

  BORA_PORTABLE T& extra(int n) { return values[state_size(D) + 1 + n]; }
  BORA_PORTABLE T& mass() { return values[0]; }
  BORA_PORTABLE T& first(int a) { return values[1 + a]; }
  BORA_PORTABLE T& second(int a, int b) { return values[1 + D + (a == b ? a : D + shear_place(D, a, b))]; }
};

/// Calls `body.operator()<a, b>()` for each pair of axes with a < b.
template <int D, class Body>
BORA_PORTABLE void for_each_pair(Body&& body) {
  body.template operator()<0, 1>();
  if constexpr (D == 3) {
    body.template operator()<0, 2>();
    body.template operator()<1, 2>();
  }
}

}  // namespace bora
