// Synthetic turbulence at inlets: random Fourier modes without divergence, which the stream carries past.
#pragma once

#include "solver/plan.hpp"

namespace bora {

/// Eddies whose components each have a root mean square of 1, frozen into a `stream` in m/s. None is shorter
/// than four `spacing`s. Many modes share each frequency, so the whole is a short sum of profiles times
/// amplitudes, which the device adds up.
Velocity frozen_eddies(const InletTurbulence& turbulence, Vec stream, double spacing, int dimensions);

/// Adds them to the velocity of each inlet that asks for them. The plan has its pace.
void add_inlet_turbulence(Plan& plan);

}  // namespace bora
