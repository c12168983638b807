// The Nusselt number of steady rolls by Rayleigh number, at a Prandtl number of 0.71. Clever and Busse
// (1974), Journal of Fluid Mechanics 65, 625-645, table 1.
#pragma once

#include <map>

inline const std::map<double, double> reference_nusselt{{2000, 1.212}, {2500, 1.475}, {3000, 1.663},
                                                        {5000, 2.116}, {1e4, 2.661},  {2e4, 3.258},
                                                        {3e4, 3.662},  {5e4, 4.245}};
