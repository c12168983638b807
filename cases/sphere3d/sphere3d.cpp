// A sphere, or any meshed body, in a wind tunnel 16 by 8 by 8 times its size. The walls move with the stream.
#include "io/bora.hpp"

int main(int argc, char** argv) {
  using bora::Face;
  bora::Program program("sphere3d", "Flow past a sphere");
  const int& resolution = program.option("resolution", 20, "cells across the body", bora::at_least(2));
  const double& reynolds = program.option("reynolds", 100.0, "Reynolds number", bora::positive);
  const std::string& file = program.option("mesh", std::string(), "a body to take the sphere's place");
  const std::string& unit = program.option("unit", std::string("m"), "the mesh's unit");

  program.at_end([&](bora::Simulation& simulation) -> bora::Results {
    if (reynolds != 100 || !file.empty()) return {};
    return {bora::compared("cd", simulation.readings().forces[0].cd, 1.087)};  // Johnson and Patel (1999)
  });

  return program.run(argc, argv, [&] {
    bora::Setup setup;
    setup.bodies = {{"sphere", bora::sphere({}, 0.5)}};
    double size = 1;
    if (!file.empty()) {
      const bora::Mesh mesh = bora::read_mesh(file, unit);
      const bora::Vec extent = mesh.bounds().size();
      size = std::max({extent.x / 4, extent.y, extent.z});
      setup.bodies = {{"body", mesh.translated(-mesh.bounds().centre())}};
    }
    setup.domain = {
        .min = size * bora::Vec{-6, -4, -4}, .max = size * bora::Vec{10, 4, 4}, .spacing = size / resolution};
    setup.scales = {.length = size, .velocity = 1.0};
    setup.fluid = {.viscosity = size / reynolds};
    setup.boundaries = {bora::inlet(Face::xmin, {1.0, 0.0, 0.0}), bora::outlet(Face::xmax),
                        bora::moving_wall(Face::rest, {1.0, 0.0, 0.0})};
    setup.stop = reynolds <= 200 ? bora::when_steady(1e-4) : bora::at_time(200 * size);
    setup.outputs = {bora::fields()};
    return setup;
  });
}
