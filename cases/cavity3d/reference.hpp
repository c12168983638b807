// Velocities on two centre lines of the unit cube at Re 1000, without the points on the walls.
// Albensoeder and Kuhlmann (2005), J. Comput. Phys. 206, 536-558, doi:10.1016/j.jcp.2004.12.024, tables 5 and
// 6, turned so that the lid is at y = 1 and moves towards +x.
#pragma once

#include "io/reference.hpp"

// clang-format off
inline const std::vector<bora::VelocityProfile> reference_profiles{
    {.through = {0.5, 0.5, 0.5}, .along = 1, .component = 0, .values =
      {{0.0547, -0.20623}, {0.0625, -0.22283}, {0.0703, -0.23696}, {0.1016, -0.27293},
       {0.1719, -0.25160}, {0.2813, -0.10999}, {0.4531, -0.00612}, {0.5000, 0.00802},
       {0.6172, 0.03905}, {0.7344, 0.07334}, {0.8516, 0.12183}, {0.9531, 0.33171},
       {0.9609, 0.39821}, {0.9688, 0.48443}, {0.9766, 0.58964}}},
    {.through = {0.5, 0.5, 0.5}, .along = 0, .component = 1, .values =
      {{0.0625, 0.21738}, {0.0703, 0.22746}, {0.0781, 0.23503}, {0.0938, 0.24407},
       {0.1563, 0.22924}, {0.2266, 0.17580}, {0.2344, 0.16987}, {0.5000, 0.03674},
       {0.8047, -0.15223}, {0.8594, -0.31117}, {0.9063, -0.43423}, {0.9453, -0.33511},
       {0.9531, -0.29032}, {0.9609, -0.24095}, {0.9688, -0.18864}}}};
// clang-format on
