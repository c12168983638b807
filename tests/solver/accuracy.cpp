// Flows with exact solutions.
#include "tests/catch.hpp"

#include <cmath>
#include <numbers>

#include "geometry/shape.hpp"
#include "tests/support/flows.hpp"

using namespace bora;

namespace {

using test::error_against;
using test::in_doubles;

/// A Taylor-Green vortex in the plane of the axes a and b, refined at a fixed relaxation time.
double taylor_green_error(Lattice lattice, int a, int b, int resolution) {
  const double pi = std::numbers::pi, viscosity = 0.5;
  Setup setup;
  setup.domain = {.dimensions = lattice == Lattice::d2q9 ? 2 : 3,
                  .spacing = 2 * pi / resolution,
                  .periodic = {true, true, true}};
  setup.domain.max = setup.domain.spacing * Vec{2, 2, 2};
  setup.domain.max[a] = setup.domain.max[b] = 2 * pi;
  setup.scales = {.length = 1, .velocity = 1};
  setup.fluid.viscosity = viscosity;
  setup.numerics.lattice = lattice;
  setup.numerics.relaxation_time = 0.7;
  const auto vortex = [=](Vec at) {
    Vec velocity;
    velocity[a] = std::sin(at[a]) * std::cos(at[b]);
    velocity[b] = -std::cos(at[a]) * std::sin(at[b]);
    return velocity;
  };
  setup.initial = {vortex, [=](Vec at) { return (std::cos(2 * at[a]) + std::cos(2 * at[b])) / 4; }};
  Simulation simulation(make_plan(setup, test::machine(), in_doubles));
  // The initial stress comes from differences, which leaves a fourth-order error of the other sign. The
  // scheme's own error grows with time, and must outweigh it.
  simulation.advance(std::int64_t{resolution} * resolution);
  return error_against(simulation,
                       [&](Vec at) { return std::exp(-2 * viscosity * simulation.time()) * vortex(at); });
}

/// Flow along x between two solid slabs whose faces lie `q` of a link from the outermost of `cells` cells.
double channel_error(int cells, double q, WallRule rule, double acceleration, double wall_speed) {
  const double low = 2.5 - q, width = cells - 1 + 2 * q, viscosity = 0.1;
  Setup setup = test::lattice_setup(2, {1, cells + 4, 1}, 0.8, {true, false, false});
  setup.bodies = {{"floor", half_space({0, low}, {0, 1})}, {"roof", half_space({0, low + width}, {0, -1})}};
  setup.boundaries = {moving_wall("roof", {wall_speed, 0})};
  setup.fluid.acceleration.x = acceleration;
  setup.numerics.wall_rule = rule;
  Simulation simulation(make_plan(setup, test::machine(), in_doubles));
  simulation.advance(std::int64_t{30} * cells * cells);
  return error_against(simulation, [&](Vec at) {
    const double y = at.y - low;
    if (y < 1e-9 || y > width - 1e-9) return Vec{};
    return Vec{acceleration * y * (width - y) / (2 * viscosity) + wall_speed * y / width};
  });
}

Setup cavity(double reynolds, int resolution) {
  Setup setup;
  setup.domain = Domain::square(1, resolution, Placement::on_faces);
  setup.scales = {.length = 1, .velocity = 1};
  setup.fluid = {.viscosity = 1 / reynolds, .density = 998};
  setup.boundaries = {moving_wall(Face::ymax, {1, 0})};
  return setup;
}

std::vector<double> steady_flow(const Setup& setup, Precision precision) {
  Simulation simulation(make_plan(setup, test::machine(), {.precision = precision}));
  while (!simulation.is_steady(1e-5) && simulation.time() < 300)
    simulation.advance(simulation.check_interval());
  CHECK(simulation.is_steady(1e-5));
  return test::whole_flow(simulation);
}

}  // namespace

TEST_CASE("a Taylor-Green vortex decays with second-order error") {
  const auto [lattice, a, b] = GENERATE(std::tuple(Lattice::d2q9, 0, 1), std::tuple(Lattice::d3q19, 0, 2),
                                        std::tuple(Lattice::d3q19, 1, 2), std::tuple(Lattice::d3q27, 0, 2));
  const double coarse = taylor_green_error(lattice, a, b, 32), fine = taylor_green_error(lattice, a, b, 64);
  CAPTURE(coarse, fine);
  CHECK(fine < 2e-3);
  CHECK_THAT(std::log2(coarse / fine), WithinAbs(2, 0.1));
}

TEST_CASE("creeping Couette flow is exact at any link distance") {
  const double q = GENERATE(0.05, 0.3, 0.5, 0.8, 1.0);
  const WallRule rule = GENERATE(WallRule::automatic, WallRule::one_cell);
  CAPTURE(q, rule);
  CHECK(channel_error(8, q, rule, 0, 1e-8) < 1e-9);
}

TEST_CASE("Poiseuille flow converges at second order at any link distance") {
  const double q = GENERATE(0.1, 0.35, 0.5, 0.75, 1.0);
  const double coarse = channel_error(16, q, WallRule::automatic, 1e-6, 0);
  const double fine = channel_error(32, q, WallRule::automatic, 1e-6, 0);
  CAPTURE(q, coarse, fine);
  CHECK(fine < 5e-3);
  CHECK_THAT(std::log(coarse / fine) / std::log((31 + 2 * q) / (15 + 2 * q)), WithinAbs(2, 0.1));
}

TEST_CASE("a plate of no thickness lets nothing through") {
  Setup setup = test::lattice_setup(2, {8, 12, 1}, 0.8, {true, false, false});
  setup.bodies = {{"plate", box({-1, 5.2}, {9, 5.2})}};
  setup.boundaries = {moving_wall(Face::ymax, {1e-6, 0})};
  Simulation simulation(make_plan(setup, test::machine(), {.precision = Precision::fp64, .blocks = 4}));
  simulation.advance(2000);
  CHECK(error_against(simulation, [](Vec at) { return Vec{1e-6 * std::max(at.y - 5.2, 0.0) / 6.8}; }) < 1e-6);
  const std::array points{Vec{3, 5.0}, Vec{3, 5.4}};
  const std::vector<Sample> samples = simulation.sample(points);
  CHECK_THAT(samples[0].velocity.x, WithinAbs(0, 1e-15));
  CHECK_THAT(samples[1].velocity.x, WithinRel(1e-6 * 0.2 / 6.8, 1e-4));
}

TEST_CASE("water in a closed box comes to rest under gravity, with hydrostatic pressure") {
  Setup setup = cavity(10, 16);
  setup.boundaries.clear();
  setup.fluid.acceleration.y = -0.1;
  setup.domain.placement = GENERATE(Placement::centred, Placement::on_faces);
  Simulation simulation(make_plan(setup, test::machine(), in_doubles));
  simulation.advance(6000);
  CHECK(simulation.diagnostics().max_speed < 1e-6);
  const std::array points{Vec{0.4, 0}, Vec{0.7, 0.8}};
  const std::vector<Sample> samples = simulation.sample(points);
  CHECK_THAT(samples[0].pressure - samples[1].pressure, WithinRel(998 * 0.1 * 0.8, 1e-3));
}

TEST_CASE("a cavity with interpolated walls keeps its mean density") {
  Simulation simulation(make_plan(cavity(400, 32), test::machine(), in_doubles));
  simulation.advance(40 * simulation.check_interval());
  CHECK_THAT(simulation.diagnostics().mean_density, WithinRel(998, 1e-10));
}

TEST_CASE("a 16-bit cavity settles within 2e-3 of FP64, and is seen to settle") {
  const Setup setup = cavity(GENERATE(100, 1000), 64);
  CHECK(test::velocity_error(steady_flow(setup, Precision::fp16), steady_flow(setup, Precision::fp64)) <
        2e-3);
}

TEST_CASE("a flow that is still speeding up is not steady") {
  Setup setup = test::lattice_setup(2, {4, 4, 1}, 0.8, {true, true, false});
  setup.fluid.acceleration.x = 1e-9;
  Simulation simulation(make_plan(setup, test::machine()));
  simulation.advance(100000);
  CHECK_FALSE(simulation.is_steady(1e-2));
  CHECK_THAT(simulation.diagnostics().mean_velocity.x, WithinRel(1e-4, 1e-2));
}
