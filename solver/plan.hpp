// Everything that is decided, and checked, before any memory is taken.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/decomposition.hpp"
#include "core/machine.hpp"
#include "core/units.hpp"
#include "geometry/survey.hpp"
#include "solver/force_gauges.hpp"
#include "solver/pace.hpp"
#include "solver/setup.hpp"
#include "solver/surfaces.hpp"

namespace bora {

struct KernelRequest;

/// How to run a set-up. Only the precision changes the result by more than round-off.
struct Execution {
  Precision precision = Precision::fp32;
  std::int64_t blocks = 0;  ///< in all; 0 lets the solver choose

  // For tests and benchmarks. The solver chooses what is left at 0.
  int steps_per_pass = 0;
  int halo_width = 0;
  int buffers = 0;                       ///< copies of the state: 1 or 2
  std::int64_t shared_memory_limit = 0;  ///< bytes for each GPU thread block
};

struct Plan {
  Setup setup;
  Machine machine;
  Execution execution;  ///< with every choice made
  Lattice lattice = Lattice::d3q19;
  Units units;
  double reynolds = 0, mach = 0, relaxation_time = 0;
  std::vector<Surface> surfaces;  ///< material n is `surfaces[n - 2]`
  Geometry geometry;
  GeometryReport report{};
  std::vector<ForceGauge> force_gauges{};
  Pace pace{};
  Decomposition decomposition;
  std::int64_t device_bytes = 0;   ///< the most that any rank needs
  std::vector<std::string> notes;  ///< choices that the user should know of, one line each

  const Grid& grid() const { return geometry.grid(); }
  const Surface& surface(Material material) const { return surfaces.at(material - 2); }
  std::vector<const Surface*> openings() const;
  /// One side of a cell, in m², or in m in 2D.
  double cell_area() const { return grid().dimensions == 3 ? units.length * units.length : units.length; }
  /// One lattice unit of flow rate, m³/s.
  double flow_unit() const { return cell_area() * units.velocity(); }
  /// That of an inlet or a wall, with the ramp, m/s.
  Vec velocity_on(const Surface& surface, Vec position, double step) const;
  KernelRequest kernel_request() const;
};

/// Collective. Throws `InputError` on every rank if the set-up cannot work or does not fit.
Plan make_plan(Setup setup, Machine machine, Execution execution = {});

}  // namespace bora
