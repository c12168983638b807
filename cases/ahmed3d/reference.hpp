// Drag in wind tunnels. Ahmed, Ramm and Faltin (1984), SAE 840300, at Re 4.29e6 and without the stilts'
// share; Meile et al. (2011), CFD Letters 3(1), at Re 2.78e6. Both as quoted by others.
#pragma once

#include "io/bora.hpp"

inline bora::Results compare_with_experiments(bora::Simulation& simulation, double slant) {
  const double cd = simulation.mean_readings().forces[0].cd;
  if (slant == 25)
    return {bora::compared("cd_against_ahmed", cd, 0.285), bora::compared("cd_against_meile", cd, 0.299)};
  if (slant == 35) return {bora::compared("cd_against_meile", cd, 0.279)};
  return {};
}
