// A viscosity that depends on the shear rate.
#pragma once

#include <vector>

#include "core/units.hpp"
#include "solver/models.hpp"

namespace bora {

/// Throws `InputError` unless the stress rises with the shear rate.
void check_rheology(const Rheology& rheology);

/// Kinematic, m²/s, at a shear rate in 1/s.
double viscosity_at(const Rheology& rheology, double shear_rate);

/// The `StressTable` of what a cell's own stress adds to `relaxation_time`. With it, no cell iterates.
std::vector<StressLine<double>> stress_table(const Rheology& rheology, const Units& units,
                                             double relaxation_time);

}  // namespace bora
