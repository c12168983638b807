// Developed flow between two plates, from a flow-rate inlet to a pressure outlet.
#include "io/bora.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("poiseuille2d", "Flow between two plates");
  const int& resolution = program.option("resolution", 32, "cells across the channel", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 10.0, "Reynolds number", bora::positive);

  program.at_end([&](bora::Simulation& simulation) -> bora::Results {
    bora::VelocityProfile exact{.through = {1.0, 0.0}, .along = 1, .values = {}};
    for (const double y : {0.1, 0.2, 0.3, 0.4, 0.5}) exact.values.push_back({y, 6 * y * (1 - y)});
    const auto& openings = simulation.readings().openings;
    return {bora::relative_error(simulation, "the parabola", {exact}),
            bora::compared("pressure_drop", openings[0].pressure - openings[1].pressure, 24 / reynolds)};
  });

  return program.run(argc, argv, [&] {
    bora::Setup setup;
    setup.domain = {.dimensions = 2, .max = {2.0, 1.0}, .spacing = 1.0 / resolution};
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = 1.0 / reynolds};
    setup.boundaries = {bora::flow_inlet(Face::xmin, 1.0), bora::outlet(Face::xmax)};
    setup.stop = bora::when_steady();
    setup.outputs = {bora::fields(), bora::line("profile", {1.0, 0.0}, {1.0, 1.0})};
    return setup;
  });
}
