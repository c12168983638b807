// The wall function. A wall slips by as much as leaves the cell beside it the velocity gradient of the law of
// the wall, and the cell is given the stress that the law's eddies carry at that gradient.
#pragma once

#include <cmath>

#include "lattice/relaxation.hpp"

namespace bora {

/// Of Spalding's (1961) law: κ, and exp(-κ B) for B = 5.2.
inline constexpr double karman = 0.41, spalding_share = 0.11860;

/// The law's eddy viscosity over the fluid's, at a u+.
template <class Real>
BORA_PORTABLE Real wall_law_eddies(Real speed) {
  const Real x = Real(karman) * speed;
  return Real(karman * spalding_share) * (std::exp(x) - 1 - x - x * x / 2);
}

/// The u+ at which u+ y+ is `reynolds`.
template <class Real>
BORA_PORTABLE Real wall_law_speed(Real reynolds) {
  Real speed = std::sqrt(reynolds);
  if (reynolds < 1) return speed;
  speed = std::fmin(speed, Real(2.2) * std::log(reynolds) + 1);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int round = 0; round < 4; ++round) {  // Newton's method on the logarithm
    const Real x = Real(karman) * speed, eddies = wall_law_eddies(speed);
    const Real distance = speed + eddies / Real(karman) - Real(spalding_share / 6) * x * x * x;
    speed -= std::log(speed * distance / reynolds) / (1 / speed + (1 + eddies) / distance);
  }
  return speed;
}

/// Both are over the cell's speed along the wall.
template <class Real>
struct WallLaw {
  Real gradient;          ///< of the velocity
  Real missing_friction;  ///< the kinematic stress that the cell's own viscosity lacks at that gradient
};

/// For a cell at a `distance` from the wall.
template <class Real>
BORA_PORTABLE WallLaw<Real> wall_law(Real speed, Real distance, const Coefficients<Real>& coefficients) {
  const Real viscosity = (coefficients.relaxation_time - Real(0.5)) / 3, reynolds = speed / viscosity;
  // A turbulent cell has the speed of the fluid that it stands for, however near its centre is to the wall.
  if (distance < Real(0.5)) distance += (Real(0.5) - distance) * reynolds / (reynolds + 200);
  if (reynolds * distance < Real(1e-6)) return {1 / distance, 0};
  const Real plus = wall_law_speed(reynolds * distance), friction = speed / (plus * plus);
  // The gradient that matters is that towards the next cell, where the law's eddies are larger.
  const Real law_eddies = viscosity * wall_law_eddies(plus) * (distance + Real(0.5)) / distance;
  const Real gradient = friction / (viscosity + law_eddies);
  // A slow cell that nearly touches the wall has a far steeper gradient, whose square would run away.
  const Real mixing = coefficients.smagorinsky / Real(18 * 1.4142135623730951),
             held = std::fmin(gradient, Real(2));
  return {gradient, (law_eddies - mixing * held * speed) * held};
}

/// A scalar's flux from the wall to a cell over the difference of their values, by Kader's (1981) law.
template <class Real>
BORA_PORTABLE Real wall_conductance(Real speed, Real distance, Real viscosity, Real diffusivity) {
  const Real reynolds = std::fmax(speed * distance / viscosity, Real(1e-6)),
             prandtl = viscosity / diffusivity;
  const Real y = reynolds / wall_law_speed(reynolds), conducted = prandtl * y;  // in wall units
  const Real blend = Real(0.01) * conducted * conducted * conducted / (1 / conducted + 5 * prandtl * prandtl);
  const Real root = Real(3.85) * std::cbrt(prandtl) - Real(1.3);
  const Real mixed = Real(2.12) * std::log(prandtl + conducted) + root * root;
  return diffusivity / distance * conducted / (conducted * std::exp(-blend) + mixed * std::exp(-1 / blend));
}

}  // namespace bora
