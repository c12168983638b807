// The drag on each sphere of a simple cubic array in Stokes flow, over that on a lone sphere, K.
// Zick and Homsy (1982), J. Fluid Mech. 115, 13-26, table 2.
#pragma once

#include <array>
#include <cstdio>
#include <map>

#include "io/permeability.hpp"

inline const std::map<double, double> drag_by_solid_fraction{{0.027, 2.008}, {0.064, 2.810}, {0.125, 4.292},
                                                             {0.216, 7.442}, {0.343, 15.4},  {0.45, 28.1},
                                                             {0.5236, 42.1}};

/// Empty for a solid fraction that is not in the table.
inline bora::PermeabilityComparison zick_and_homsy(double fraction, double radius) {
  if (!drag_by_solid_fraction.contains(fraction)) return {};
  const double expected = 2 * radius * radius / (9 * fraction * drag_by_solid_fraction.at(fraction));
  return [expected](const bora::Permeability& found) -> bora::Results {
    const double error = found.value / expected - 1;
    std::array<char, 80> text{};
    std::snprintf(text.data(), text.size(), "Error against Zick and Homsy (1982): %+.2f%%", 100 * error);
    return {{"relative_error", error, text.data()}};
  };
}
