// Schäfer and Turek's cylinder in a channel: steady at Re 20 (2D-1), and shedding vortices at Re 100 (2D-2).
#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("cylinder2d", "Flow past a cylinder in a channel");
  const int& resolution = program.option(
      "resolution", 40, "cells across the cylinder; a multiple of 10 fits the channel", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 20.0, "Reynolds number", bora::positive);
  program.at_end([&](bora::Simulation& simulation) { return compare(simulation, reynolds); });

  return program.run(argc, argv, [&] {
    const double diameter = 0.1, height = 0.41, viscosity = 1e-3, speed = reynolds * viscosity / diameter;
    const auto parabola = [=](bora::Vec at) {
      return bora::Vec{6 * speed * at.y * (height - at.y) / (height * height)};
    };
    bora::Setup setup;
    setup.domain = {.dimensions = 2, .max = {2.2, height}, .spacing = diameter / resolution};
    setup.scales = {.length = diameter, .velocity = speed};
    setup.fluid = {.viscosity = viscosity};
    setup.bodies = {{"cylinder", bora::circle({0.2, 0.2}, diameter / 2)}};
    setup.boundaries = {bora::inlet(Face::xmin, parabola), bora::outlet(Face::xmax)};
    setup.stop = reynolds < 45 ? bora::when_steady() : bora::at_time(120 * diameter / speed);
    setup.outputs = {bora::fields()};
    return setup;
  });
}
