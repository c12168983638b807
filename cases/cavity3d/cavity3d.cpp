// The lid-driven cavity in a box that is 1 m long: a cube, unless the axes get different numbers of cells.
#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("cavity3d", "Lid-driven cavity in 3D");
  const bora::Index& cells = program.option("resolution", bora::Index{128, 128, 128},
                                            "cells along each axis: N, or NX NY NZ", bora::at_least(2));
  const double& reynolds = program.option("reynolds", 1000.0, "Reynolds number", bora::positive);

  program.at_end([&](bora::Simulation& simulation) -> bora::Results {
    if (reynolds != 1000 || cells.y != cells.x || cells.z != cells.x) return {};
    return {bora::relative_error(simulation, "Albensoeder and Kuhlmann (2005)", reference_profiles)};
  });

  return program.run(argc, argv, [&] {
    const double spacing = 1.0 / static_cast<double>(cells.x);
    const bora::Vec size = spacing * bora::cast<double>(cells), middle = size / 2.0;
    bora::Setup setup;
    setup.domain = {.dimensions = 3, .max = size, .spacing = spacing};
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = 1.0 / reynolds};
    setup.boundaries = {bora::wall(Face::rest), bora::moving_wall(Face::ymax, {1.0, 0.0, 0.0}).named("lid")};
    setup.stop = bora::when_steady();
    setup.outputs = {bora::fields(),
                     bora::line("vertical", {middle.x, 0.0, middle.z}, {middle.x, size.y, middle.z}),
                     bora::line("horizontal", {0.0, middle.y, middle.z}, {size.x, middle.y, middle.z})};
    return setup;
  });
}
