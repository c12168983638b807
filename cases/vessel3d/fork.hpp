// A trunk and two branches, each four diameters long. Their radii follow Murray's law.
#pragma once

#include <numbers>

#include "io/bora.hpp"

inline bora::Vessel forked_pipe(double diameter) {
  const bora::Vec fork{4 * diameter, 0, 0};
  bora::Shape shape = bora::sphere(fork, diameter / 2);
  std::vector<bora::Cap> ends;
  for (const bora::Vec direction : {bora::Vec{-1, 0, 0}, {0.864, 0.48, 0.152}, {0.864, -0.48, -0.152}}) {
    const double radius = ends.empty() ? diameter / 2 : diameter / 2 / std::cbrt(2.0);
    const bora::Disc end{fork + 4 * diameter * direction, direction, radius};
    shape = shape | bora::cylinder(fork, end.centre, radius);
    ends.push_back({end, std::numbers::pi * radius * radius, false, {}});
  }
  return {shape, ends};
}
