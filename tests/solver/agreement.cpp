// However a flow is computed, it must be the same flow.
#include "tests/catch.hpp"

#include <cmath>

#include "lattice/collision.hpp"
#include "tests/support/random_flows.hpp"

using namespace bora;
using test::RandomFlows;

namespace {

/// Compares many ways of running on `device` with one block on one CPU rank.
void check_agreement(Device device, int trials) {
  const Machine machine = test::machine(device, Communicator::world()), alone = test::machine();
  RandomFlows flows(7);
  for (int trial = 0; trial < trials; ++trial) {
    const Setup setup = flows.setup();
    const Execution execution = flows.execution(Precision::fp64, machine.communicator.size());
    const int steps = flows.pick({21, 21, 70, 270});
    CAPTURE(trial, execution.blocks, execution.steps_per_pass, execution.halo_width, execution.buffers);
    const auto expected = test::flow_after(steps, setup, alone, {.precision = Precision::fp64});
    REQUIRE(test::largest_error(test::flow_after(steps, setup, machine, execution), expected) < 1e-12);
  }
}

/// Every number that is measured on the way, or that a restart needs, under its name.
void require_same(const Records& found, const Records& expected) {
  for (auto [name, values] : expected) {
    std::vector<double> others = found.at(name);
    REQUIRE(others.size() == values.size());
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (std::isinf(values[n]) && others[n] == values[n]) others[n] = values[n] = 0;
    }
    CAPTURE(name);
    if (others != values) REQUIRE(test::largest_error(others, values) < 1e-11);
  }
}

void check_openings(Device device, int trials) {
  const Machine machine = test::machine(device, Communicator::world());
  RandomFlows flows(5);
  for (int trial = 0; trial < trials; ++trial) {
    const Setup setup = flows.open_setup();
    const Execution execution = flows.execution(Precision::fp64, machine.communicator.size());
    CAPTURE(trial, execution.blocks, execution.steps_per_pass, execution.halo_width, execution.buffers);
    Simulation alone(make_plan(setup, test::machine(), test::in_doubles)),
        shared(make_plan(setup, machine, execution));
    const int steps = flows.pick({37, 37, 260});
    alone.advance(steps);
    for (const int part : {7, steps - 7}) shared.advance(part);
    REQUIRE(test::largest_error(test::whole_flow(shared), test::whole_flow(alone)) < 1e-12);
    require_same(shared.records(), alone.records());
  }
}

/// The same device gives the same bits, whatever the decomposition and the passes.
void check_same_bits(Device device, Precision precision, int trials) {
  const Machine machine = test::machine(device, Communicator::world()), alone = test::machine(device);
  RandomFlows flows(11);
  for (int trial = 0; trial < trials; ++trial) {
    const Setup setup = flows.setup();
    Execution execution = flows.execution(precision, machine.communicator.size()),
              plain{.precision = precision};
    plain.steps_per_pass = 1;
    if (precision == Precision::fp16) {  // which rounds once in each pass
      plain.steps_per_pass = execution.steps_per_pass = 2;
      execution = {.precision = precision, .blocks = execution.blocks, .steps_per_pass = 2};
    }
    CAPTURE(trial, execution.blocks, execution.steps_per_pass, execution.halo_width, execution.buffers);
    Simulation simulation(make_plan(setup, machine, execution));
    for (const int steps : {6, 130, 5}) simulation.advance(steps);
    const auto found = test::whole_flow(simulation);
    REQUIRE(test::velocity_error(found, test::flow_after(141, setup, alone, plain)) == 0);
    const auto exact = test::flow_after(141, setup, test::machine(), {.precision = Precision::fp64});
    REQUIRE(test::velocity_error(found, exact) < (precision == Precision::fp16 ? 1e-2 : 2e-5));
  }
}

/// A cavity by the textbook: stored populations, pulled from neighbours, bouncing back half-way.
template <class S>
std::vector<double> textbook_cavity(Index cells, double relaxation_time, double lid, int steps) {
  const Box box{{}, cells};
  std::vector<Populations<double>> from(box.count()), to(box.count());
  std::vector<double> flow(4 * box.count());
  for (int step = 0; step < steps; ++step, from.swap(to)) {
    for_each_cell(box, [&](Index cell) {
      double excess = 0;
      Vec momentum;
      std::array<Vec, 3> flux{};
      for (int i = 0; i < direction_count; ++i) {
        if (!S::has(i)) continue;
        const Vec c = cast<double>(step_of(i));
        const Index source = cell - step_of(i);
        const bool from_lid = source.y == cells.y && box.contains({source.x, 0, source.z});
        const double f = box.contains(source) ? from[box.offset(source)][i]
                                              : from[box.offset(cell)][opposite(i)] +
                                                    (from_lid ? 6 * S::weight(i) * c.x * lid : 0);
        excess += f;
        momentum += f * c;
        for (int a = 0; a < 3; ++a) flux.at(a) += f * c[a] * c;
      }
      const Vec velocity = momentum / (1 + excess);
      for (int a = 0; a < 3; ++a) flux.at(a) -= momentum[a] * velocity;
      State<S::dimensions, double> state{};
      state.excess() = excess;
      for (int a = 0; a < S::dimensions; ++a)
        flow[4 * box.offset(cell) + a] = state.velocity(a) = velocity[a];
      for (int a = 0; a < S::march; ++a)
        state.stored_normal(a) = flux.at(a)[a] - (flux[0].x + flux[1].y + flux[2].z) / S::dimensions;
      for_each_pair<S::dimensions>([&]<int A, int B>() { state.shear(A, B) = flux[A][B]; });
      collide<S>(state, 1 - 1 / relaxation_time, to[box.offset(cell)]);
    });
  }
  return flow;
}

template <class S>
void check_textbook(Lattice lattice, Index cells) {
  Setup setup = test::lattice_setup(S::dimensions, cells, 0.6);
  setup.numerics.lattice = lattice;
  setup.numerics.wall_rule = WallRule::half_way;
  setup.boundaries = {moving_wall(Face::ymax, {0.05, 0, 0})};
  const auto found = test::flow_after(60, setup, test::machine(), {.precision = Precision::fp64});
  CHECK(test::velocity_error(found, textbook_cavity<S>(cells, 0.6, 0.05, 60)) < 1e-13);
}

}  // namespace

TEST_CASE("stored moments give the same cavity as stored populations") {
  check_textbook<D2Q9>(Lattice::d2q9, {301, 9, 1});
  check_textbook<D3Q19>(Lattice::d3q19, {19, 7, 5});
  check_textbook<D3Q27>(Lattice::d3q27, {19, 7, 5});
}

TEST_CASE("ranks, blocks, halos and buffers change nothing in FP64", "[parallel]") {
  check_agreement(Device::cpu, 16);
}

TEST_CASE("flows, forces and flow rates are the same with openings, walls and corners on seams",
          "[parallel]") {
  check_openings(Device::cpu, 14);
}

TEST_CASE("a vessel with discs for ends is the same on any blocks, with its wall's seepage", "[parallel]") {
  const Vec axis = Vec{6, 3, 2} / 7.0, start{5, 5, 5}, end = start + 14.0 * axis;
  Setup setup = test::lattice_setup(3, {21, 15, 13}, 0.56);
  setup.bodies = {{"pipe", cylinder(start, end, 3.3), Inside::fluid}};
  setup.boundaries = {flow_inlet(Disc{start, -axis, 3.3}, 1.0), outlet(Disc{end, axis, 3.3})};
  const Machine machine = test::machine(Device::cpu, Communicator::world());
  Simulation alone(make_plan(setup, test::machine(), test::in_doubles)),
      shared(make_plan(setup, machine, {.precision = Precision::fp64, .blocks = 11}));
  alone.advance(300);
  shared.advance(300);
  CHECK(alone.records().at("seepage").at(0) != 0);
  CHECK(test::largest_error(test::whole_flow(shared), test::whole_flow(alone)) < 1e-12);
  require_same(shared.records(), alone.records());
}

TEST_CASE("the GPU's openings, forces and wall shear stress agree with the CPU's", "[parallel][gpu]") {
  check_openings(Device::gpu, 28);
}

TEST_CASE("FP32 and 16-bit flows are the same to the bit on any decomposition", "[parallel]") {
  check_same_bits(Device::cpu, Precision::fp32, 5);
  check_same_bits(Device::cpu, Precision::fp16, 5);
}

TEST_CASE("the GPU agrees with the CPU in FP64, with any tiles", "[parallel][gpu]") {
  check_agreement(Device::gpu, 32);
}

TEST_CASE("the GPU's passes of one and two steps agree to the bit", "[parallel][gpu]") {
  check_same_bits(Device::gpu, Precision::fp32, 20);
  check_same_bits(Device::gpu, Precision::fp16, 8);
}
