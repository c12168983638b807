// The drag on each sphere of a simple cubic array in Stokes flow, over that on a lone sphere, K.
// Zick and Homsy (1982), J. Fluid Mech. 115, 13-26, table 2.
#pragma once

#include <map>

#include "io/permeability.hpp"
#include "io/reference.hpp"

inline const std::map<double, double> drag_by_solid_fraction{{0.027, 2.008}, {0.064, 2.810}, {0.125, 4.292},
                                                             {0.216, 7.442}, {0.343, 15.4},  {0.45, 28.1},
                                                             {0.5236, 42.1}};

/// Empty for a solid fraction that is not in the table.
inline bora::PermeabilityComparison zick_and_homsy(double fraction, double radius) {
  if (!drag_by_solid_fraction.contains(fraction)) return {};
  const double expected = 2 / (9 * fraction * drag_by_solid_fraction.at(fraction));
  return [=](const bora::Permeability& found) -> bora::Results {
    return {bora::compared("permeability_over_radius_squared", found.value / (radius * radius), expected)};
  };
}
