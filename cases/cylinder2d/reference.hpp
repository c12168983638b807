// Converged values for the benchmarks of Schäfer and Turek (1996), Notes Numer. Fluid Mech. 52, 547-566:
// those of Nabh (1998) for 2D-1, and of FeatFlow (2014) for 2D-2.
#pragma once

#include "io/bora.hpp"

inline bora::Results compare(bora::Simulation& simulation, double reynolds) {
  if (reynolds == 20) {
    const bora::Force force = simulation.readings().forces[0];
    const auto samples = simulation.sample(std::array<bora::Vec, 2>{{{0.15, 0.2}, {0.25, 0.2}}});
    return {bora::compared("cd", force.cd, 5.57953523384), bora::compared("cl", force.cl, 0.010618948146),
            bora::compared("pressure_difference", samples[0].pressure - samples[1].pressure, 0.11752016697)};
  }
  const bora::Cycle cycle = bora::last_cycle(simulation.history(), 0, simulation.plan().setup.scales);
  if (reynolds != 100 || cycle.period == 0) return {};
  return {bora::compared("peak_cd", cycle.peak_cd, 3.22739),
          bora::compared("peak_cl", cycle.peak_cl, 0.98657),
          bora::compared("strouhal", cycle.strouhal, 0.30184)};
}
