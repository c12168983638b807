// Creeping flow through a periodic cube of 1 mm, which holds one sphere or a heap of overlapping ones.
#include <numbers>

#include "io/bora.hpp"
#include "io/permeability.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  bora::CommandLine line("porous3d", "Permeability of a cubic array of spheres");
  std::int64_t resolution = 64;
  double fraction = 0.216;
  std::optional<double> random_radius;
  line.option("resolution", resolution, "cells along each side", bora::at_least(4));
  line.option("solid-fraction", fraction, "the spheres' share of the volume", bora::positive);
  line.option("random-spheres", random_radius, "use overlapping voxel spheres of this radius, in cells");
  bora::PermeabilityOptions options;
  bora::RunOptions run;
  run.output = "output/porous3d";
  options.add_to(line);
  run.add_to(line);

  return bora::run_command(argc, argv, line, [&] {
    constexpr double side = 1e-3;
    bora::PorousSample sample{bora::Domain::cube(side, resolution), {}};
    sample.domain.periodic = {true, true, true};
    if (random_radius) {
      const auto image =
          bora::random_spheres({resolution, resolution, resolution}, *random_radius, 1 - fraction);
      sample.solid = bora::voxels(image, sample.domain.spacing, {1, 1});
      bora::measure_permeability("porous3d", sample, options, run);
      return 0;
    }
    if (fraction > 0.5236) throw bora::InputError("The array's spheres touch at a solid fraction of 0.5236.");
    const double radius = side * std::cbrt(0.75 * fraction / std::numbers::pi);
    sample.solid = bora::sphere({side / 2, side / 2, side / 2}, radius);
    bora::measure_permeability("porous3d", sample, options, run, zick_and_homsy(fraction, radius));
    return 0;
  });
}
