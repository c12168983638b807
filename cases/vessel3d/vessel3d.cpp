// Blood in a pipe that forks, or in a mesh of a vessel. The largest end is the inlet, and the others are
// outlets.
#include "fork.hpp"
#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  bora::Program program("vessel3d", "Blood flow in a branching vessel");
  const int& resolution = program.option("resolution", 24, "cells across the inlet", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 200.0, "of the mean flow at the inlet", bora::positive);
  const double& beat = program.option("beat", 0.0, "a pulse's length in s; 0 is steady", bora::at_least(0));
  const std::string& file = program.option("mesh", std::string(), "a file that encloses the blood");
  const std::string& unit = program.option("unit", std::string("mm"), "the mesh's unit");
  program.at_end(
      [&](bora::Simulation& it) { return beat > 0 ? bora::Results{} : compare(it, file.empty()); });

  return program.run(argc, argv, [&] {
    const bora::Vessel vessel = file.empty() ? forked_pipe(0.008) : bora::Vessel(bora::read_mesh(file, unit));
    const double diameter = 2 * vessel.ends[0].disc.radius, viscosity = 3.5e-6;
    const double speed = reynolds * viscosity / diameter, rate = speed * vessel.ends[0].area;
    bora::Signal inflow = rate;
    if (beat > 0) inflow = bora::periodic({{0, 0}, {0.25 * beat, 2.5 * rate}, {0.5 * beat, rate}}, beat);

    bora::Setup setup;
    setup.domain = bora::Domain::around(vessel.bounds, diameter / resolution);
    setup.scales = {.length = diameter, .velocity = speed};
    setup.fluid = {.viscosity = viscosity, .density = 1060};
    setup.bodies = {{"vessel", vessel.region, bora::Inside::fluid}};
    setup.boundaries = {bora::flow_inlet(vessel.ends[0].disc, inflow)};
    for (const bora::Cap& end : std::span(vessel.ends).subspan(1))
      setup.boundaries.push_back(bora::outlet(end.disc));
    setup.forces.on_bodies = false;
    setup.wall_shear.emplace();
    setup.stop = beat > 0 ? bora::at_time(3 * beat) : bora::when_steady(1e-4);
    setup.outputs = {bora::fields()};
    return setup;
  });
}
