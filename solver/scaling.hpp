// Checks a set-up's numbers, and chooses its grid and time step.
#pragma once

#include "core/grid.hpp"
#include "core/units.hpp"
#include "solver/setup.hpp"

namespace bora {

struct Scaling {
  Units units;
  double reynolds = 0;
  double lattice_velocity = 0;  ///< the scales' velocity, in cells per step
  double relaxation_time = 0;
};

/// Throws `InputError` if no time step can work, and says what would.
Scaling choose_scaling(const Setup& setup, const Grid& grid, Precision precision);

}  // namespace bora
