// The weights that give the flow at a point from the cells and walls around it.
#pragma once

#include <vector>

#include "solver/plan.hpp"

namespace bora {

struct Interpolation {
  struct Term {
    Index cell;  ///< within the domain
    double velocity = 0, pressure = 0;
  };
  struct WallTerm {
    const Surface* surface = nullptr;
    Vec position;
    double velocity = 0;
  };
  std::vector<Term> terms;      ///< none where there is no fluid near the point
  std::vector<WallTerm> walls;  ///< those that move
};

/// Cubic in open fluid. Beside a wall it is a weighted least-squares quadratic through the fluid cells and,
/// for the velocity, the points where their links meet a no-slip wall.
Interpolation interpolate_at(const Plan& plan, DirectionSet directions, Vec point);

}  // namespace bora
