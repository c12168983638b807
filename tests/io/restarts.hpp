// Set-ups with every kind of state, and ways to stop and compare them.
#pragma once

#include "geometry/shape.hpp"
#include "io/checkpoint.hpp"
#include "tests/catch.hpp"
#include "tests/io/trial.hpp"
#include "tests/support/flows.hpp"

namespace bora::test {

/// Has a pulsing inlet, a Windkessel, forces, averages and a probe. The checkpoints in tests/io/format_1 are
/// of it and of `with_model`, so neither may change.
inline Setup pulsing_channel(Index cells = {16, 8, 0}) {
  Setup setup = marked_box(cells);
  setup.initial = {};
  setup.bodies = {{"ball", cells.z > 0 ? sphere({0.1, 2.9, 1.2}, 0.4) : circle({0.1, 2.9}, 0.4)}};
  setup.boundaries = {flow_inlet(Face::xmin, [](double time) { return 0.3 * (1 - std::cos(2 * time)); }),
                      windkessel(Face::xmax, 0.5, 0.5, 2)};
  setup.outputs = {Averaging{.start = 0.4, .steps = 8}, fields(every(1)),
                   ProbeOutput{"wake", {{1.3, 3, 1.1}}}};
  return setup;
}

inline const std::vector<std::string> models{"plain", "bgk",    "trt",      "mrt",    "heat",
                                             "wale",  "porous", "rheology", "vessel", "turbulent"};

inline Setup with_model(const std::string& model, bool flat = true) {
  Setup setup = pulsing_channel(flat && model != "wale" ? Index{16, 8, 0} : Index{12, 8, 5});
  if (model == "bgk") setup.collision.kind = Collision::bgk;
  if (model == "trt") setup.collision.kind = Collision::trt;
  if (model == "mrt") setup.collision.kind = Collision::mrt;
  if (model == "wale") setup.turbulence.model = TurbulenceModel::wale;
  if (model == "porous") setup.porous_zones = {{box({1, 2.2, 0}, {1.6, 3.3, 2}), 0.05, 2}};
  if (model == "rheology") setup.fluid.rheology = CarreauYasuda{0.2, 0.02, 2, 0.4};
  if (model == "vessel") {
    const double z = flat ? 0 : 1.1;
    setup.bodies = {{"pipe", cylinder({-2, 2.8, z}, {4, 3.2, z}, 0.58), Inside::fluid}};
    setup.wall_shear = {.cycle = 1.3};
  }
  if (model == "heat") {
    setup.turbulence.model = TurbulenceModel::smagorinsky;
    setup.heat = {.diffusivity = 0.08, .reference = 290, .expansion = 0.003, .gravity = {0, -1, 0}};
    setup.heat->source = [](Vec at) { return std::exp(-at.x * at.x); };
    setup.boundaries.push_back(wall("ball").at_temperature(300));
  }
  if (model == "turbulent") {
    setup.numerics.wall_rule = WallRule::wall_function;
    setup.boundaries[0] = flow_inlet(Face::xmin, 0.5).with_turbulence(0.1, 0.6);
  }
  return setup;
}

inline void run_to(Trial& trial, const Setup& setup, std::int64_t step) {
  trial.options.steps = step;
  trial.options.checkpoints.restart = "auto";
  trial.run(setup);
}

inline std::vector<double> times_of(const std::vector<Snapshot>& series) {
  std::vector<double> times;
  for (const Snapshot& snapshot : series) times.push_back(std::round(100 * snapshot.time));
  return times;
}

/// Each array of the last instant, at the fluid's nodes, in an order that owes nothing to the blocks.
inline std::map<std::string, std::vector<double>> last_arrays(const Trial& trial) {
  const Snapshot last = trial.series().back();
  std::map<std::array<double, 3>, std::size_t> places;
  for (std::size_t n = 0; n < last.nodes.size(); ++n) {
    const Vec at = last.nodes[n].position;
    if (last.nodes[n].material == fluid_material) places[{at.z, at.y, at.x}] = n;
  }
  std::map<std::string, std::vector<double>> arrays;
  for (const auto& [name, values] : last.arrays) {
    const std::size_t components = values.size() / last.nodes.size();
    for (const auto& [position, n] : places)
      std::copy_n(&values[n * components], components, std::back_inserter(arrays[name]));
  }
  return arrays;
}

/// Every array of the last instant, with the scale of each, agrees within `tolerance`.
inline void require_same_end(const Trial& one, const Trial& other, double tolerance) {
  const auto found = last_arrays(other);
  REQUIRE(found.size() >= 6);
  for (const auto& [name, values] : last_arrays(one)) {
    INFO(name);
    REQUIRE(largest_error(found.at(name), values) <= tolerance);
  }
}

inline std::vector<double> restored_flow(const std::filesystem::path& path, const Setup& setup,
                                         std::int64_t steps = 0) {
  const Checkpoint checkpoint(Communicator::self(), path);
  Simulation simulation(make_plan(setup, machine(), {.precision = Precision::fp64}));
  checkpoint.restore(simulation);
  simulation.advance(steps);
  return whole_flow(simulation);
}

}  // namespace bora::test
