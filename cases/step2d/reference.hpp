// The ends of the two bubbles at Re 800, in channel heights. Gartling (1990), International Journal for
// Numerical Methods in Fluids 11, 953, as quoted by others.
#pragma once

#include "io/bora.hpp"

inline bora::Results compare_bubbles(bora::Simulation& simulation, double reynolds) {
  const double beside_wall = 0.5 - 0.05 * simulation.plan().grid().spacing;
  const std::vector<double> lower = bora::reversals(simulation, -beside_wall);
  std::vector<double> upper = bora::reversals(simulation, beside_wall);
  std::erase_if(upper, [](double x) { return x < 1; });
  if (lower.empty()) return {};
  if (reynolds != 800 || upper.size() < 2) return {{"reattachment", lower.back()}};
  return {bora::compared("reattachment", lower.back(), 6.10),
          bora::compared("upper_separation", upper[0], 4.85),
          bora::compared("upper_reattachment", upper[1], 10.48)};
}
