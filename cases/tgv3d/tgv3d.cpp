// The Taylor-Green vortex, which breaks down into turbulence and decays in a periodic cube of side 2π.
#include <cmath>
#include <numbers>

#include "reference.hpp"

int main(int argc, char** argv) {
  using std::cos, std::sin, std::numbers::pi;
  bora::Program program("tgv3d", "Taylor-Green vortex");
  const int& resolution = program.option("resolution", 128, "cells along each side", bora::at_least(4));
  const double& reynolds = program.option("reynolds", 1600.0, "Reynolds number", bora::positive);
  const bool& octant = program.option("octant", false, "the same flow in an eighth of the cube, by symmetry");

  bora::Dissipation dissipation(0.09);
  program.while_running([&](bora::Simulation& simulation, double) { dissipation.observe(simulation); });
  program.at_end([&](bora::Simulation&) { return compare_with_spectral(dissipation.curve(), reynolds); });

  return program.run(argc, argv, [&] {
    bora::Setup setup;
    setup.domain = octant ? bora::Domain::cube(pi, resolution / 2) : bora::Domain::cube(2 * pi, resolution);
    setup.domain.periodic.fill(!octant);
    if (octant) setup.boundaries = {bora::symmetry(bora::Face::rest)};
    setup.scales = {.length = 1.0, .velocity = 1.0};
    setup.fluid = {.viscosity = 1.0 / reynolds};
    setup.numerics = accurate_numerics(program.options());
    setup.initial.velocity = [](bora::Vec at) {
      return cos(at.z) * bora::Vec{sin(at.x) * cos(at.y), -cos(at.x) * sin(at.y), 0};
    };
    setup.initial.pressure = [](bora::Vec at) {
      return (cos(2 * at.x) + cos(2 * at.y)) * (cos(2 * at.z) + 2) / 16;
    };
    setup.initial.is_thread_safe = true;
    setup.stop = bora::at_time(20);
    // The run pauses for the probe, which lets the dissipation be observed that often.
    setup.outputs = {bora::fields(), bora::ProbeOutput{"inside", {{1, 1, 1}}, bora::every(0.1)},
                     bora::PictureOutput{bora::Quantity::vorticity, {}, {.slice = {{2, 0.8}}}}};
    return setup;
  });
}
