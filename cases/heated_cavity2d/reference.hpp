// The mean Nusselt number by Rayleigh number, at a Prandtl number of 0.71. De Vahl Davis (1983),
// International Journal for Numerical Methods in Fluids 3, 249-264, table V.
#pragma once

#include <map>

inline const std::map<double, double> reference_nusselt{
    {1e3, 1.118}, {1e4, 2.243}, {1e5, 4.519}, {1e6, 8.800}};
