// Air in a unit square between a hot and a cold wall, in units of the free-fall velocity.
#include <cmath>

#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("heated_cavity2d", "Natural convection in a square cavity");
  const int& resolution = program.option("resolution", 128, "cells across the cavity", bora::at_least(4));
  const double& rayleigh = program.option("rayleigh", 1e5, "Rayleigh number", bora::positive);

  program.at_end([&](bora::Simulation& simulation) -> bora::Results {
    if (!reference_nusselt.contains(rayleigh)) return {};
    return {bora::compared("nusselt", simulation.heat_flows()[0].nusselt, reference_nusselt.at(rayleigh))};
  });

  return program.run(argc, argv, [&] {
    constexpr double prandtl = 0.71;
    bora::Setup setup;
    setup.domain = bora::Domain::square(1.0, resolution);
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = std::sqrt(prandtl / rayleigh)};
    setup.heat = {.diffusivity = setup.fluid.viscosity / prandtl, .expansion = 1.0, .gravity = {0.0, -1.0}};
    setup.boundaries = {bora::wall(Face::xmin).at_temperature(0.5).named("hot"),
                        bora::wall(Face::xmax).at_temperature(-0.5).named("cold")};
    setup.stop = bora::when_steady(1e-4);
    setup.outputs = {bora::fields(), bora::line("horizontal", {0.0, 0.5}, {1.0, 0.5})};
    return setup;
  });
}
