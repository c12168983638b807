// Small flows that are run as a case would run them, and ways to read their files back.
#pragma once

#include <string>
#include <vector>

#include "io/history_file.hpp"
#include "io/run.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/series.hpp"

namespace bora::test {

inline constexpr double spacing = 0.25;

inline Vec marked_velocity(Vec at) { return 0.01 * Vec{at.x + 2 * at.y, at.y - at.x, 0}; }

/// A box off the origin, in which each node's first velocity tells where it is. A step is 0.01 s.
inline Setup marked_box(Index cells, Placement placement = Placement::centred) {
  const Vec min{-1, 2, cells.z > 0 ? 0.5 : 0};
  Setup setup;
  setup.domain = {cells.z > 0 ? 3 : 2, min, min + spacing * cast<double>(cells), spacing, {}, placement};
  setup.scales = {.length = 1, .velocity = 1};
  setup.fluid = {.viscosity = 0.05};
  setup.numerics.lattice_velocity = 0.04;
  setup.initial.velocity = marked_velocity;
  setup.stop = {.steps = 0};
  return setup;
}

/// On all ranks, on the CPU, in FP64, and with one cheap picture.
struct Trial {
  Scratch scratch{Communicator::world()};
  RunOptions options;

  Trial() {
    options.output = scratch.path();
    options.machine.device = DeviceChoice::cpu;
    options.execution.precision = Precision::fp64;
    options.outputs.pictures = {Quantity::pressure};
  }
  void run(const Setup& setup) const { run_case("flow", setup, options); }
  std::vector<Snapshot> series(const std::string& name = "flow.pvd") const {
    return read_series(scratch / name);
  }

  std::vector<double> column(const std::string& file, const std::string& name) const {
    const Columns columns = read_history(scratch / file, 1'000'000);
    return columns.values.at(std::ranges::find(columns.names, name) - columns.names.begin());
  }
};

}  // namespace bora::test
