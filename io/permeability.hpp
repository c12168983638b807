// Measures a porous sample's permeability, by creeping flow along one axis.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "geometry/image.hpp"
#include "io/run.hpp"

namespace bora {

struct PorousSample {
  Domain domain;  ///< periodic along all of its axes, or none
  std::shared_ptr<const Region> solid;
};

/// One cell for each voxel. An image of one slice is a 2D sample.
PorousSample sample_of(const Image& image, double voxel_size, GreyRange solid, bool periodic = false);

/// What lies beside a sample that is not periodic: its mirror image, or a sleeve with no slip.
enum class Sides { mirror, wall };

struct PermeabilityOptions {
  int axis = 0;
  Sides sides = Sides::mirror;
  double tolerance = 0.005;  ///< for the relative change in permeability over the last third of the run
  std::optional<std::int64_t> max_steps{};

  void add_to(CommandLine& command_line);
};

struct Permeability {
  double porosity = 0;
  double connected_porosity = 0;  ///< of the pores that lead through the sample; 0 if none do
  double value = 0;               ///< m²
  double change = 0;              ///< what `tolerance` is compared with
  bool converged = false;
  std::int64_t steps = 0;

  double millidarcy() const { return value / 9.869233e-16; }
};

/// A case's own results, to follow the permeability's.
using PermeabilityComparison = std::function<Results(const Permeability&)>;

/// Collective over all ranks. Prints and writes as `run_case` does.
Permeability measure_permeability(const std::string& name, const PorousSample& sample,
                                  const PermeabilityOptions& options, const RunOptions& run,
                                  const PermeabilityComparison& compare = {});

/// Collective. The image's size and a chart of its values, which marks those that are solid.
std::string describe_image(const Image& image, std::optional<GreyRange> solid);

}  // namespace bora
