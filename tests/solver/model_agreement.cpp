// A model gives the same flow however it is stored and computed.
#include "tests/catch.hpp"

#include "core/error.hpp"
#include "tests/support/random_flows.hpp"

using namespace bora;
using test::check_refused;
using test::RandomFlows;

namespace {

/// Closed and open in turn, on a lattice that the models have.
Setup next_setup(RandomFlows& flows, int trial) {
  Setup setup = trial % 2 == 0 ? flows.setup() : flows.open_setup();
  setup.numerics.lattice = Lattice::automatic;
  return setup;
}

/// An odd number, so that each model meets closed and open set-ups.
constexpr int model_count = 7;

Setup with_model(RandomFlows& flows, int trial) {
  const int model = trial % model_count;
  Setup setup = next_setup(flows, trial);
  while (model == 2 && setup.domain.dimensions == 2) setup = next_setup(flows, trial);
  if (model == 0) setup.collision.kind = flows.pick({Collision::bgk, Collision::trt});
  if (model == 1 || model == 6) {
    setup.heat = {.diffusivity = 0.03, .expansion = 1e-5, .gravity = {0.3, -1, 0.5}};
    setup.heat->initial = [](Vec at) { return std::sin(at.x + at.y - at.z); };
    setup.heat->source = [](Vec at) { return 1e-3 * std::cos(at.x); };
    if (!setup.boundaries.empty()) setup.boundaries[0].thermal.temperature = [](Vec at) { return at.y / 20; };
  }
  if (model == 2) setup.turbulence.model = TurbulenceModel::wale;
  if (model == 3) setup.porous_zones = {{sphere({6, 5, 0}, 4.3), flows.pick({0.01, 2.0}), 0.5}};
  if (model == 4) setup.fluid.rheology = CarreauYasuda{0.2, 0.02, 500, 0.4};
  if (model == 5) setup.collision.kind = Collision::mrt;
  if (model >= 5) setup.numerics.wall_rule = WallRule::wall_function;
  return setup;
}

void check_storage(Device device, int trials) {
  const Machine machine = test::machine(device, Communicator::world());
  RandomFlows flows(3);
  for (int trial = 0; trial < trials; ++trial) {
    Setup setup = next_setup(flows, trial);
    if (trial % 5 == 4) setup.numerics.wall_rule = WallRule::wall_function;
    const int steps = flows.pick({37, 37, 260});
    const auto moments = test::flow_after(steps, setup, machine, test::in_doubles);
    setup.collision.stores_populations = true;
    CAPTURE(trial);
    REQUIRE(test::largest_error(test::flow_after(steps, setup, machine, test::in_doubles), moments) < 1e-12);
  }
}

/// Against one block and one step in each pass. FP32 on one device must give the same bits.
void check_layouts(Device device, Precision precision, int trials) {
  const bool doubles = precision == Precision::fp64;
  const Machine machine = test::machine(device, Communicator::world());
  const Machine alone = test::machine(doubles ? Device::cpu : device);
  RandomFlows flows(13);
  for (int trial = 0; trial < trials; ++trial) {
    const Setup setup = with_model(flows, trial);
    const Execution execution = flows.execution(precision, machine.communicator.size());
    CAPTURE(trial, execution.blocks, execution.steps_per_pass, execution.halo_width, execution.buffers);
    const auto expected = test::flow_after(41, setup, alone, {.precision = precision, .steps_per_pass = 1});
    const auto found = test::flow_after(41, setup, machine, execution);
    REQUIRE((doubles ? test::largest_error(found, expected) : test::velocity_error(found, expected)) <=
            (doubles ? 1e-12 : 0));
    if (!doubles)
      REQUIRE(test::velocity_error(found, test::flow_after(41, setup, test::machine(), test::in_doubles)) <
              2e-5);
  }
}

}  // namespace

TEST_CASE("with the same collision, populations and moments agree to 1e-12 with every kind of boundary") {
  check_storage(Device::cpu, 30);
}

TEST_CASE("each model gives the same flow on any ranks, blocks, halos and buffers", "[parallel]") {
  check_layouts(Device::cpu, Precision::fp64, 2 * model_count);
  check_layouts(Device::cpu, Precision::fp32, model_count);
}

TEST_CASE("on the GPU, populations agree with moments and each model with the CPU", "[parallel][gpu]") {
  check_storage(Device::gpu, 10);
  check_layouts(Device::gpu, Precision::fp64, 4 * model_count);
  check_layouts(Device::gpu, Precision::fp32, 6 * model_count);
}

TEST_CASE("models that have no kernels together are refused by their names", "[parallel]") {
  const auto heated = [](Setup& setup) { setup.heat = {.diffusivity = 0.1}; };
  const auto heated_and = [&](const std::string& cause, const std::function<void(Setup&)>& more) {
    check_refused(cause, [&](Setup& setup) {
      heated(setup);
      more(setup);
    });
  };
  check_refused("heat with 16-bit storage", heated, {.precision = Precision::fp16});
  heated_and("heat with D3Q27", [](Setup& setup) { setup.numerics.lattice = Lattice::d3q27; });
  heated_and("(the TRT collision) with heat", [](Setup& setup) { setup.collision.kind = Collision::trt; });
  heated_and("WALE model with heat", [](Setup& setup) { setup.turbulence.model = TurbulenceModel::wale; });
  heated_and("heat with porous zones", [](Setup& setup) { setup.porous_zones = {{sphere({}, 3), 1}}; });
  heated_and("Only walls", [](Setup& setup) { setup.boundaries = {outlet(Face::xmax).with_heat_flux(1)}; });
  heated_and("not finite", [](Setup& setup) { setup.boundaries = {wall(Face::xmax).at_temperature(NAN)}; });
  heated_and("initial state", [](Setup& setup) { setup.heat->initial = everywhere(NAN); });
  check_refused("wall function with the WALE", [](Setup& setup) {
    setup.turbulence.model = TurbulenceModel::wale;
    setup.numerics.wall_rule = WallRule::wall_function;
  });
  check_refused("no heat model",
                [](Setup& setup) { setup.boundaries = {wall(Face::xmax).at_temperature(1)}; });
  check_refused("permeability", [](Setup& setup) { setup.porous_zones = {{sphere({}, 3), 0}}; });
  check_refused("index", [](Setup& setup) { setup.fluid.rheology = PowerLaw{1, 0}; });
  check_refused("at least 2 m", [](Setup& setup) {
    setup.boundaries = {inlet(Face::xmin, {0.05, 0, 0}).with_turbulence(0.1, 1), outlet(Face::xmax)};
  });
  check_refused("at least 1000 cells or a turbulence model", [](Setup& setup) {
    setup.turbulence.model = TurbulenceModel::none;
    setup.fluid.viscosity = 1.0001e-6;
  });
}
