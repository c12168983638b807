// Laminar flow over a backward-facing step of half the channel's height. The domain starts at the step.
#include <algorithm>

#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("step2d", "Flow over a backward-facing step");
  const int& resolution = program.option("resolution", 64, "cells across the channel", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 800.0, "Reynolds number", bora::positive);

  program.at_end([&](bora::Simulation& simulation) { return compare_bubbles(simulation, reynolds); });

  return program.run(argc, argv, [&] {
    const auto parabola = [](bora::Vec at) {
      return bora::Vec{std::max(24 * at.y * (0.5 - at.y), 0.0), 0, 0};
    };
    bora::Setup setup;
    setup.domain = {.dimensions = 2, .min = {0, -0.5}, .max = {30, 0.5}, .spacing = 1.0 / resolution};
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = 1.0 / reynolds};
    setup.boundaries = {bora::inlet(Face::xmin, parabola), bora::outlet(Face::xmax)};
    setup.stop = bora::when_steady(1e-3);
    setup.outputs = {bora::fields(), bora::line("x7", {7, -0.5}, {7, 0.5}),
                     bora::line("x15", {15, -0.5}, {15, 0.5})};
    return setup;
  });
}
