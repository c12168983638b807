// Hagen and Poiseuille's solution, for a diameter, a mean velocity and a density of 1.
#pragma once

#include "io/bora.hpp"
#include "solver/wall_shear.hpp"

/// Over the middle third of the pipe.
inline bora::Results compare(bora::Simulation& simulation, bora::Vec axis, double reynolds) {
  const auto samples = simulation.sample(std::array{axis, 1.5 * axis, 2.0 * axis});
  const std::vector<bora::Vec> stresses = simulation.wall_shear()->stresses();
  double force = 0, area = 0;
  for (std::size_t n = 0; n < stresses.size(); ++n) {
    const bora::WallFacet& facet = simulation.wall_shear()->facets()[n];
    if (std::abs(dot(facet.centre, axis) - 1.5) > 0.5) continue;
    force += facet.area * dot(stresses[n], axis);
    area += facet.area;
  }
  return {bora::compared("centre_speed", dot(samples[1].velocity, axis), 2),
          bora::compared("pressure_gradient", samples[0].pressure - samples[2].pressure, 32 / reynolds),
          bora::compared("wall_shear_stress", force / area, 8 / reynolds)};
}
