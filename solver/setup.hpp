// A flow problem as plain data in SI units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "geometry/body.hpp"
#include "solver/boundaries.hpp"
#include "solver/choices.hpp"
#include "solver/models.hpp"
#include "solver/outputs.hpp"

namespace bora {

struct Domain {
  int dimensions = 3;
  Vec min{}, max{};    ///< m; `max` moves to the nearest whole number of spacings from `min`
  double spacing = 0;  ///< m
  std::array<bool, 3> periodic{};
  Placement placement = Placement::centred;
  std::string source{};  ///< where a file sets the spacing, for the refusal of a grid that does not fit

  static Domain square(double side, std::int64_t resolution, Placement placement = Placement::centred) {
    return {2, {}, {side, side}, side / static_cast<double>(resolution), {}, placement};
  }
  /// With a cell to spare on each side, for a body that encloses the fluid.
  static Domain around(const Bounds& bounds, double spacing) {
    const Bounds wider = bounds.grown(spacing);
    return {3, wider.min, wider.max, spacing};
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
  /// With this, `viscosity` only sets the Reynolds number and the time step, and may be left at 0.
  std::optional<Rheology> rheology{};
};

/// Unless these say otherwise, the fluid starts at the outlets' pressure, and at rest or, in a wind tunnel,
/// as the free stream. With a velocity here, inlets start at full strength.
struct InitialState {
  VectorField velocity{};       ///< m/s
  ScalarField pressure{};       ///< Pa
  bool is_thread_safe = false;  ///< whether these, and those of `Heat`, may be called from several threads
};

/// The solver chooses what is left empty. Either of the last two fixes the time step.
struct Numerics {
  Lattice lattice = Lattice::automatic;
  WallRule wall_rule = WallRule::automatic;  ///< for every wall that names no rule of its own
  std::optional<double> lattice_velocity{};  ///< the scales' velocity, in cells per step
  std::optional<double> relaxation_time{};   ///< τ, in steps
};

/// How forces, and flows through openings, are reported.
struct Forces {
  bool on_bodies = true;
  std::optional<Vec> drag{};          ///< its direction; by default that of the inflow
  std::optional<Vec> lift{};          ///< by default at right angles to the drag, towards y
  std::optional<Vec> centre{};        ///< for torques, m; by default the middle of each surface's bounds
  std::optional<double> period{};     ///< s between rows of the histories
  std::optional<double> mean_from{};  ///< s; by default, means are over the second half of the run
};

/// Asks for the shear stress on no-slip walls.
struct WallShear {
  std::vector<std::string>
      on{};  ///< bodies or boundaries; by default all bodies, or the faces if there are none
  std::optional<double> cycle{};   ///< s, for the mean and the oscillatory index; by default a table's period
  std::optional<double> period{};  ///< s between files; by default there is one, at the end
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
  CollisionModel collision;
  Turbulence turbulence;
  std::optional<Heat> heat;
  std::vector<PorousZone> porous_zones;
  Forces forces;
  std::optional<WallShear> wall_shear;
  Stop stop;
  std::vector<Output> outputs;
};

}  // namespace bora
