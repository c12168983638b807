// The plain data that selects a model's kernels and sets their constants, in lattice units.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/portable.hpp"
#include "core/vec.hpp"

namespace bora {

/// What a cell stores. Smagorinsky's model, rheology and sponges only change the rate, and work with any.
enum class KernelModel { plain, populations, heat, wale, porous };

/// `regularised` is the collision of stored moments. The others need stored populations.
enum class Collision { regularised, bgk, trt, mrt };

/// The square of the scalar lattice's speed of sound: twice the weight of a face.
constexpr double scalar_speed_squared(int dimensions) { return 1.0 / (dimensions + 1); }

template <class Real>
struct ModelConstants {
  Collision collision = Collision::regularised;
  Real magic = 0;  ///< TRT's Λ
  /// MRT's shares that survive a collision: of the stress's trace, and of the third and the fourth moments.
  Real bulk_keep = 0, odd_keep = 0, even_keep = 0;
  Real wale = 0;          ///< 3 C², which turns the model's rate into a relaxation time
  Real scalar_time = 1;   ///< the scalar's relaxation time
  Real eddy_share = 0;    ///< how much of the eddies' relaxation time the scalar's gains
  Vec3<Real> buoyancy{};  ///< the acceleration for each unit of the scalar

  template <class To>
  ModelConstants<To> as() const {
    const auto to = [](Real value) { return static_cast<To>(value); };
    return {collision, to(magic),       to(bulk_keep),  to(odd_keep),      to(even_keep),
            to(wale),  to(scalar_time), to(eddy_share), cast<To>(buoyancy)};
  }
};

/// What the rheology adds to the relaxation time, over one stretch of the stress's magnitude.
template <class Real>
struct alignas(2 * sizeof(Real)) StressLine {
  Real offset = 0, slope = 0;
};

/// The stretches are those over which a float keeps its exponent and the top bits of its mantissa.
struct StressTable {
  static constexpr int mantissa_bits = 5, octaves = 56, size = octaves << mantissa_bits;

  /// The stress at which a stretch starts. The first and the last reach on without end.
  static double start_of(int place) {
    constexpr int each = 1 << mantissa_bits;
    return std::ldexp(1 + static_cast<double>(place % each) / each, place / each - octaves);
  }

  /// Any bits give a place in the table.
  static BORA_PORTABLE int place_of(std::uint32_t float_bits) {
    const int place =
        static_cast<int>(float_bits >> (23 - mantissa_bits)) - ((127 - octaves) << mantissa_bits);
    return place < 0 ? 0 : place < size ? place : size - 1;
  }
};

}  // namespace bora
