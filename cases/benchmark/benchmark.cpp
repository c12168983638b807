// Times a lid-driven cavity, through the same run loop and checks as any other case. The spacing is the unit
// of length, and the cell Reynolds number is that of the default cavities. So any size is stable.
#include "io/bora.hpp"
#include "timing.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("benchmark", "Measures speed, memory and energy on a lid-driven cavity");
  const auto& resolution = program.option("resolution", std::vector<std::int64_t>{256},
                                          "cells along each axis: N, NX NY, or NX NY NZ", bora::at_least(2));
  const bool& heated = program.option("heat", false, "carry heat from the lid to the floor, with buoyancy");

  return bora::run_timed(program, argc, argv, [&] {
    std::vector<std::int64_t> cells = resolution;
    const bool flat = program.options().lattice == bora::Lattice::d2q9;
    if (cells.size() == 1) cells.resize(flat ? 2 : 3, resolution[0]);
    bora::Setup setup;
    setup.domain = {.dimensions = static_cast<int>(cells.size()), .spacing = 1};
    for (int axis = 0; const std::int64_t count : cells)
      setup.domain.max[axis++] = static_cast<double>(count);
    setup.scales = {.length = setup.domain.max.x, .velocity = 1};
    setup.fluid = {.viscosity = 128.0 / 1000};
    setup.boundaries = {bora::wall(Face::rest), bora::moving_wall(Face::ymax, {1, 0, 0}).named("lid")};
    if (!heated) return setup;

    const double expansion = 0.1 / setup.scales.length;
    setup.heat = {.diffusivity = setup.fluid.viscosity, .expansion = expansion, .gravity = {0, -1, 0}};
    setup.boundaries = {bora::wall(Face::rest), bora::wall(Face::ymin).at_temperature(0),
                        bora::Boundary(setup.boundaries[1]).at_temperature(1)};
    return setup;
  });
}
