// Developed flow in a pipe that lies askew to the grid, with a disc at each end as its openings.
#include <numbers>

#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  bora::Program program("poiseuille3d", "Flow in an inclined pipe");
  const int& resolution = program.option("resolution", 24, "cells across the pipe", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 10.0, "Reynolds number", bora::positive);
  const bora::Vec axis = bora::Vec{6, 3, 2} / 7.0, end = 3.0 * axis;
  program.at_end([&](bora::Simulation& simulation) { return compare(simulation, axis, reynolds); });

  return program.run(argc, argv, [&] {
    const bora::Shape pipe = bora::cylinder({}, end, 0.5);
    bora::Setup setup;
    setup.domain = bora::Domain::around(pipe.bounds(), 1.0 / resolution);
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = 1.0 / reynolds};
    setup.bodies = {{"pipe", pipe, bora::Inside::fluid}};
    setup.boundaries = {bora::flow_inlet(bora::Disc{{}, -axis, 0.5}, std::numbers::pi / 4),
                        bora::outlet(bora::Disc{end, axis, 0.5})};
    setup.forces.drag = axis;
    setup.wall_shear.emplace();
    setup.stop = bora::when_steady();
    setup.outputs = {bora::fields(), bora::line("axis", {}, end)};
    return setup;
  });
}
