// One pair of convection rolls in air that is heated from below, in units of the free-fall velocity.
#include <cmath>
#include <numbers>

#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face, std::numbers::pi;
  bora::Program program("rayleigh_benard", "Rayleigh-Bénard convection in 2D");
  const int& resolution = program.option("resolution", 64, "cells between the plates", bora::at_least(4));
  const double& rayleigh = program.option("rayleigh", 1e4, "Rayleigh number", bora::positive);
  const bool& onset = program.option("onset", false, "find the Rayleigh number at which rolls start to grow");
  program.at_end([&](bora::Simulation& simulation) {
    return onset ? compare_onset(simulation) : compare_nusselt(simulation, rayleigh);
  });

  return program.run(argc, argv, [&] {
    constexpr double prandtl = 0.71, wavenumber = 3.117;  // the first to grow
    bora::Setup setup;
    setup.domain = {
        .dimensions = 2, .max = {2 * pi / wavenumber, 1}, .spacing = 1.0 / resolution, .periodic = {true}};
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = std::sqrt(prandtl / (onset ? critical_rayleigh : rayleigh))};
    setup.heat = {.diffusivity = setup.fluid.viscosity / prandtl, .expansion = 1.0, .gravity = {0.0, -1.0}};
    setup.heat->initial = [seed = onset ? 1e-5 : 0.05](bora::Vec at) {
      return 0.5 - at.y + seed * std::cos(wavenumber * at.x) * std::sin(pi * at.y);
    };
    setup.initial.pressure = [](bora::Vec at) { return at.y * (1 - at.y) / 2 - 1.0 / 12; };
    setup.boundaries = {bora::wall(Face::ymin).at_temperature(0.5).named("hot"),
                        bora::wall(Face::ymax).at_temperature(-0.5).named("cold")};
    setup.stop = onset ? bora::at_time(30) : bora::when_steady(1e-4);
    if (onset) program.options().execution.precision = bora::Precision::fp64;
    setup.outputs = {bora::fields()};
    return setup;
  });
}
