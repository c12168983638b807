// The wall function. A wall slips by as much as leaves the cell beside it the velocity gradient at which the
// fluid's own stress, eddies included, is that of the law of the wall.
#pragma once

#include <cmath>

#include "lattice/relaxation.hpp"

namespace bora {

/// The u+ at which u+ y+ is `reynolds`, by Spalding's (1961) law with κ = 0.41 and B = 5.2.
template <class Real>
BORA_PORTABLE Real wall_law_speed(Real reynolds) {
  const auto kappa = Real(0.41), share = Real(0.11860);  // exp(-κ B)
  Real speed = std::sqrt(reynolds);
  if (reynolds < 1) return speed;
  speed = std::fmin(speed, Real(2.2) * std::log(reynolds) + 1);
  for (int round = 0; round < 4; ++round) {  // Newton's method on the logarithm
    const Real x = kappa * speed, tail = share * (std::exp(x) - 1 - x - x * x / 2);
    const Real distance = speed + tail - share * x * x * x / 6;
    speed -= std::log(speed * distance / reynolds) / (1 / speed + (1 + kappa * tail) / distance);
  }
  return speed;
}

/// The velocity gradient over the `speed` of a cell at a `distance` from the wall.
template <class Real>
BORA_PORTABLE Real wall_law_gradient(Real speed, Real distance, const Coefficients<Real>& coefficients) {
  const Real viscosity = (coefficients.relaxation_time - Real(0.5)) / 3, reynolds = speed / viscosity;
  // A turbulent cell has the speed of the fluid that it stands for, however near its centre is to the wall.
  if (distance < Real(0.5)) distance += (Real(0.5) - distance) * reynolds / (reynolds + 200);
  if (reynolds * distance < Real(1e-6)) return 1 / distance;
  const Real plus = wall_law_speed(reynolds * distance), friction = speed / plus;
  const Real mixing = coefficients.smagorinsky / Real(18 * 1.4142135623730951);  // C²
  return 2 * friction / plus /
         (viscosity + std::sqrt(viscosity * viscosity + 4 * mixing * friction * friction));
}

}  // namespace bora
