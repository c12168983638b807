// Velocities on the centre lines of the unit square at Re 1000, without the points on the walls.
// Botella and Peyret (1998), Computers & Fluids 27, 421-433, doi:10.1016/S0045-7930(98)00002-4, tables 9 and
// 10, mirrored so that the lid moves towards +x.
#pragma once

#include "io/reference.hpp"

// clang-format off
inline const std::vector<bora::VelocityProfile> reference_profiles{
    {.through = {0.5, 0.5}, .along = 1, .component = 0, .values =
      {{0.0547, -0.1812881}, {0.0625, -0.2023300}, {0.0703, -0.2228955}, {0.1016, -0.3004561},
       {0.1719, -0.3885691}, {0.2813, -0.2803696}, {0.4531, -0.1081999}, {0.5000, -0.0620561},
       {0.6172, 0.0570178}, {0.7344, 0.1886747}, {0.8516, 0.3372212}, {0.9531, 0.4723329},
       {0.9609, 0.5169277}, {0.9688, 0.5808359}, {0.9766, 0.6644227}}},
    {.through = {0.5, 0.5}, .along = 0, .component = 1, .values =
      {{0.0625, 0.2807056}, {0.0703, 0.2962703}, {0.0781, 0.3099097}, {0.0938, 0.3330442},
       {0.1563, 0.3769189}, {0.2266, 0.3339924}, {0.2344, 0.3253592}, {0.5000, 0.0257995},
       {0.8047, -0.3202137}, {0.8594, -0.4264545}, {0.9063, -0.5264392}, {0.9453, -0.4103754},
       {0.9531, -0.3553213}, {0.9609, -0.2936869}, {0.9688, -0.2279225}}}};
// clang-format on
