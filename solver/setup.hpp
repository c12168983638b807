// A flow problem as plain data in SI units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/grid.hpp"
#include "geometry/body.hpp"
#include "solver/boundaries.hpp"
#include "solver/choices.hpp"
#include "solver/outputs.hpp"

namespace bora {

struct Domain {
  int dimensions = 3;
  Vec min{}, max{};    ///< m; `max` moves to the nearest whole number of spacings from `min`
  double spacing = 0;  ///< m
  std::array<bool, 3> periodic{};
  Placement placement = Placement::centred;

  static Domain square(double side, std::int64_t resolution, Placement placement = Placement::centred) {
    return {2, {}, {side, side}, side / static_cast<double>(resolution), {}, placement};
  }
  static Domain cube(double side, std::int64_t resolution, Placement placement = Placement::centred) {
    return {3, {}, {side, side, side}, side / static_cast<double>(resolution), {}, placement};
  }
};

/// For the Reynolds number, the time step and force coefficients.
struct Scales {
  double length = 0;    ///< m
  double velocity = 0;  ///< m/s
};

struct Fluid {
  double viscosity = 0;  ///< kinematic, m²/s
  double density = 1;    ///< kg/m³
  Vec acceleration{};    ///< a body force on each unit of mass, m/s²
};

/// The fluid is at rest, and at zero gauge pressure, unless these say otherwise.
struct InitialState {
  VectorField velocity{};  ///< m/s
  ScalarField pressure{};  ///< Pa
};

/// The solver chooses what is left empty. Either of the last two fixes the time step.
struct Numerics {
  Lattice lattice = Lattice::automatic;
  WallRule wall_rule = WallRule::automatic;  ///< for every wall that names no rule of its own
  std::optional<double> lattice_velocity{};  ///< the scales' velocity, in cells per step
  std::optional<double> relaxation_time{};   ///< τ, in steps
};

Grid make_grid(const Domain& domain);

struct Setup {
  Domain domain;
  Scales scales;
  Fluid fluid;
  std::vector<Body> bodies;
  std::vector<Boundary> boundaries;
  InitialState initial;
  Numerics numerics;
  Stop stop;
  std::vector<Output> outputs;
};

}  // namespace bora
