// The body of Ahmed, Ramm and Faltin (1984), SAE 840300, without its stilts. Its nose is at x = 0, and y is
// up.
#pragma once

#include <cmath>
#include <numbers>

#include "geometry/shape.hpp"

namespace ahmed {

inline constexpr double length = 1.044, width = 0.389, height = 0.288;  // m
inline constexpr double clearance = 0.05, nose_radius = 0.1, slant_length = 0.222;

/// A slab behind x = 0 and between two planes across an axis, with its front edges rounded.
inline bora::Shape rounded_slab(int axis, double middle, double thickness) {
  return bora::signed_distance([=](bora::Vec at) {
    const double ahead = nose_radius - at.x,
                 aside = std::abs(at[axis] - middle) - thickness / 2 + nose_radius;
    return (ahead > 0 && aside > 0 ? std::hypot(ahead, aside) : std::max(ahead, aside)) - nose_radius;
  });
}

inline bora::Shape body(double slant_degrees) {
  const double slant = slant_degrees * std::numbers::pi / 180, roof = clearance + height;
  return bora::box({0, clearance, -width / 2}, {length, roof, width / 2}) &
         rounded_slab(1, clearance + height / 2, height) & rounded_slab(2, 0, width) &
         bora::half_space({length - slant_length * std::cos(slant), roof, 0},
                          {std::sin(slant), std::cos(slant), 0});
}

}  // namespace ahmed
