// Braack and Richter's (2006) values for the benchmark 3D-1Z of Schäfer and Turek (1996), Notes Numer. Fluid
// Mech. 52, 547-566.
#pragma once

#include "io/bora.hpp"

inline bora::Results compare(bora::Simulation& simulation, double reynolds) {
  if (reynolds != 20) return {};
  const bora::Force force = simulation.readings().forces[0];
  const auto samples = simulation.sample(std::array<bora::Vec, 2>{{{0.45, 0.2, 0.205}, {0.55, 0.2, 0.205}}});
  return {bora::compared("cd", force.cd, 6.185333), bora::compared("cl", force.cl, 0.009401),
          bora::compared("pressure_difference", samples[0].pressure - samples[1].pressure, 0.171007)};
}
