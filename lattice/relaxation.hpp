// The share of its stress that a cell keeps in a collision: one less its relaxation rate.
#pragma once

#include <cmath>
#include <type_traits>

#include "core/unroll.hpp"
#include "lattice/number.hpp"
#include "lattice/pass.hpp"
#include "lattice/state.hpp"

namespace bora {

/// The root of the sum of the squares of the stress's components.
template <int D, class T, class X>
BORA_PORTABLE T stress_magnitude(const State<D, T, X>& state) {
  T normal = state.normal(0) * state.normal(0), shear = state.shear(0, 1) * state.shear(0, 1);
  unroll<D - 1>([&]<int A>() { normal = mad(state.normal(A + 1), state.normal(A + 1), normal); });
  if constexpr (D == 3) unroll<2>([&]<int A>() { shear = mad(state.shear(A, 2), state.shear(A, 2), shear); });
  return Arithmetic<T>::root(scaled_add(2, shear, normal));
}

/// What a `StressTable` adds to the relaxation time.
template <class T, class Real>
BORA_PORTABLE T look_up(const StressLine<Real>* table, T stress) {
  if constexpr (std::is_same_v<T, Real>) {
    const StressLine<Real> line =
        table[StressTable::place_of(Arithmetic<float>::to_bits(static_cast<float>(stress)))];
    return mad(line.slope, stress, line.offset);
  } else {
    std::array<Real, T::size> lanes;
    stress.store_unaligned(lanes.data());
    for (Real& lane : lanes) lane = look_up(table, lane);
    return T::load_unaligned(lanes.data());
  }
}

/// `Physics` in the precision of a kernel.
template <class Real>
struct Coefficients {
  /// The root of what a sponge adds to the relaxation time, along one axis: positive only inside it.
  struct Ramp {
    Real slope = 0, offset = 0;
  };

  Real keep;  ///< of every cell, unless the rate `varies`
  Vec3<Real> acceleration;
  bool varies;
  Real relaxation_time, smagorinsky;
  std::array<Ramp, 6> ramps{};
  ModelConstants<Real> model;
  const StressLine<Real>* rheology;  ///< on the device; null for a Newtonian fluid

  explicit Coefficients(const Physics& physics, const StressLine<Real>* table = nullptr)
      : keep(static_cast<Real>(1 - physics.relaxation_rate)),
        acceleration(cast<Real>(physics.acceleration)),
        varies(physics.smagorinsky > 0 || physics.model.wale > 0 || table != nullptr),
        relaxation_time(static_cast<Real>(1 / physics.relaxation_rate)),
        smagorinsky(static_cast<Real>(18 * std::sqrt(2.0) * physics.smagorinsky * physics.smagorinsky)),
        model(physics.model.as<Real>()),
        rheology(table) {
    for (int face = 0; face < 6; ++face) {
      const Sponge& sponge = physics.sponges[face];
      if (sponge.rise == 0) continue;
      const double slope = std::sqrt(sponge.rise) / (sponge.face - sponge.start);
      ramps[face] = {static_cast<Real>(slope), static_cast<Real>(-slope * sponge.start)};
      varies = true;
    }
  }

  /// Adds to `time` what the sponges along an axis add at a global cell index.
  template <class T>
  BORA_PORTABLE T damped(T time, int axis, T index) const {
    const Ramp &low = ramps[2 * axis], &high = ramps[2 * axis + 1];
    const T ramp = Arithmetic<T>::max(mad(T(low.slope), index, T(low.offset)),
                                      mad(T(high.slope), index, T(high.offset)));
    const T inside = Arithmetic<T>::max(ramp, constant<T>(0));
    return mad(inside, inside, time);
  }

  /// The relaxation time with the sponges along every axis but the march's.
  template <int D, class T>
  BORA_PORTABLE T column_time(T x, T y) const {
    const T time = damped(T(relaxation_time), 0, x);
    return D == 3 ? damped(time, 1, y) : time;
  }

  /// Where the rate varies. `along` is the cell's global index on the march's axis. The eddy viscosity comes
  /// from the cell's own stress (Hou et al. 1994, arXiv:comp-gas/9401004).
  template <int D, class T, class X>
  BORA_PORTABLE T local_keep(const State<D, T, X>& state, T column_time, T along) const {
    using Math = Arithmetic<T>;
    T time = damped(column_time, D - 1, along);
    if constexpr (X::has_eddy_time) return constant<T>(1) - Math::reciprocal(time + state.extra(0));
    const T magnitude = stress_magnitude(state);
    if (rheology != nullptr) time += look_up(rheology, magnitude);
    const T twice = time + Math::root(mad(T(smagorinsky), magnitude, time * time));
    return scaled_add(-2, Math::reciprocal(twice), constant<T>(1));
  }

  /// Of one global cell, whether or not the rate varies.
  template <int D, class X>
  BORA_PORTABLE Real keep_at(const State<D, Real, X>& state, Vec3<std::int32_t> cell) const {
    if (!varies) return keep;
    const auto at = cast<Real>(cell);
    return local_keep(state, column_time<D>(at.x, at.y), at[D - 1]);
  }
};

}  // namespace bora
