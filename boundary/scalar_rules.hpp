// The rules for a scalar, on the links through a cell's faces. docs/models.md gives their formulas.
#pragma once

#include "boundary/link.hpp"
#include "lattice/cell_kernels.hpp"

namespace bora {

/// The scalar's population that arrives along -c, less the one that left along c.
template <class Sc, class Real>
BORA_PORTABLE Real scalar_change(const Link& link, const typename Sc::CellState& state, Real keep,
                                 const Coefficients<Real>& coefficients) {
  const auto given = static_cast<Real>(link.wall_speed);
  if (link.rule == Rule::fixed_flux) return given;
  const Vec3<Real> c = cast<Real>(step_of(link.direction)), u = velocity_of(state, coefficients);
  const Real value = state.extra(Sc::Place::value), amount = (1 + state.excess()) * value;
  if (link.rule == Rule::carried)
    return -amount * dot(c, u - dot(u, link.normal<Real>()) * link.normal<Real>());

  Real flux = 0;
  unroll<Sc::dimensions>([&]<int A>() { flux += c[A] * state.extra(Sc::Place::first_flux + A); });
  const auto q = static_cast<Real>(link.fraction);
  const Real pull = q > Real(0.5) ? Real(0.5) / q : 1, time = Sc::scalar_time(keep, coefficients);
  return Real(Sc::speed_squared) * pull * (given - value) + (pull * q + Real(0.5) - time) / time * flux -
         amount * dot(c, u);
}

}  // namespace bora
