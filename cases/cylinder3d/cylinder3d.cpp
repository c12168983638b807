// Schäfer and Turek's cylinder across a square duct (3D-1Z), from a shape or from a mesh of the duct.
#include "io/bora.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("cylinder3d", "Flow past a cylinder in a square duct");
  const int& resolution = program.option(
      "resolution", 20, "cells across the cylinder; a multiple of 10 fits the duct", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 20.0, "Reynolds number", bora::positive);
  const std::string& mesh =
      program.option("mesh", std::string(), "a file in mm that encloses the duct's fluid");
  program.at_end([&](bora::Simulation& simulation) { return compare(simulation, reynolds); });

  return program.run(argc, argv, [&] {
    const double diameter = 0.1, side = 0.41, viscosity = 1e-3, speed = reynolds * viscosity / diameter;
    const bora::Shape cylinder = bora::circle({0.5, 0.2}, diameter / 2);
    bora::Setup setup;
    setup.domain = {.dimensions = 3, .max = {2.5, side, side}, .spacing = diameter / resolution};
    setup.scales = {.length = diameter, .velocity = speed};
    setup.fluid = {.viscosity = viscosity};
    setup.bodies = {{"cylinder", cylinder}};
    setup.boundaries = {bora::flow_inlet(Face::xmin, speed * side * side), bora::outlet(Face::xmax)};
    if (!mesh.empty()) {
      const auto around = bora::region_of("duct", cylinder.scaled(1.02, {0.5, 0.2}));
      setup.bodies = {{"duct", bora::read_mesh(mesh, "mm"), bora::Inside::fluid}};
      setup.boundaries.push_back(bora::wall(around).named("cylinder").with_force(diameter * side));
      setup.forces.on_bodies = false;
    }
    setup.stop = bora::when_steady();
    setup.outputs = {bora::fields()};
    return setup;
  });
}
