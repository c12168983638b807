// Heat, against exact solutions and benchmarks.
#include "tests/catch.hpp"

#include <numbers>

#include "tests/support/flows.hpp"

using namespace bora;
using std::numbers::pi;

namespace {

double temperature_at(Simulation& simulation, Vec point) {
  return simulation.sample({&point, 1})[0].temperature;
}

/// Air between plates one metre apart, whose free-fall velocity is 1 m/s.
Setup air(Domain domain, double rayleigh, Face hot, Face cold) {
  Setup setup;
  setup.domain = std::move(domain);
  setup.scales = {1, 1};
  setup.fluid.viscosity = std::sqrt(0.71 / rayleigh);
  setup.heat = {
      .diffusivity = setup.fluid.viscosity / 0.71, .reference = 300, .expansion = 0.1, .gravity = {0, -10}};
  setup.boundaries = {wall(hot).at_temperature(300.5), wall(cold).at_temperature(299.5)};
  return setup;
}

void advance_by(Simulation& simulation, double seconds) {
  simulation.advance(2 * std::llround(seconds / simulation.plan().units.time / 2));
}

}  // namespace

TEST_CASE("a slab with a source, a heated wall and a cold one has the exact temperature and heat flows") {
  constexpr double conductivity = 0.6, flux = 200, source = 5e4, height = 0.01;
  Setup setup;
  const int dimensions = GENERATE(2, 3);
  setup.domain = {dimensions,
                  {},
                  {height / 8, height, height / 8},
                  height / 16,
                  {true, false, dimensions == 3},
                  GENERATE(Placement::centred, Placement::on_faces)};
  setup.scales = {height, 1e-4};
  setup.fluid = {.viscosity = 1e-7, .density = 1000};
  setup.heat = {
      .diffusivity = conductivity / 4e6, .reference = 290, .capacity = 4000, .source = everywhere(source)};
  setup.boundaries = {wall(Face::ymin).with_heat_flux(flux), wall(Face::ymax).at_temperature(280)};
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  while (!simulation.is_steady(1e-7) && simulation.step() < 50000) simulation.advance(256);
  const double rise = (flux * height / 2 + source * height * height * 3 / 8) / conductivity;
  // With nodes on the faces, the half cell beside the wall stores nothing, so its source is lost.
  const double tolerance = setup.domain.placement == Placement::centred ? 0.002 : 0.04;
  CHECK_THAT(temperature_at(simulation, {height / 16, height / 2, height / 16}) - 280,
             WithinRel(rise, tolerance));
  const std::vector<HeatFlow> flows = simulation.heat_flows();
  CHECK_THAT(flows[0].power / flows[0].area, WithinRel(flux, 1e-6));
  CHECK_THAT(flows[1].power / flows[1].area, WithinRel(-flux - source * height, 2 * tolerance));
}

TEST_CASE("heat crosses the gap between two circles as the logarithm of their radii gives") {
  constexpr double inner = 6.3, outer = 18.6, diffusivity = 0.1;
  Setup setup = test::lattice_setup(2, {40, 40, 1}, 0.8);
  setup.heat = {.diffusivity = diffusivity};
  setup.bodies = {{"rod", circle({20.2, 19.9}, inner)}, {"tube", circle({20.2, 19.9}, outer), Inside::fluid}};
  const double power = 2 * pi * diffusivity / std::log(outer / inner);
  const bool has_flux = GENERATE(false, true);
  setup.boundaries = {
      has_flux ? wall("rod").with_heat_flux(power / (2 * pi * inner)) : wall("rod").at_temperature(1),
      wall("tube").at_temperature(0)};
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  simulation.advance(4000);
  // The grid gives so small a rod an area, and so a power, that is a little off.
  const double found = -simulation.heat_flows()[1].power;
  CHECK_THAT(found, WithinRel(power, 0.015));
  CHECK_THAT(temperature_at(simulation, {32.2, 19.9}),
             WithinRel(found / (2 * pi * diffusivity) * std::log(outer / 12), 0.015));
}

TEST_CASE("a wave of temperature moves with the flow, and decays at its diffusivity") {
  constexpr double wave = 2 * pi / 48, diffusivity = 0.02;
  const int axis = GENERATE(0, 1, 2);
  Index cells{2, 2, 2};
  cells[axis] = 48;
  Setup setup = test::lattice_setup(3, cells, 0.6, {true, true, true});
  setup.initial.velocity = uniform({0.024, 0.024, 0.024});
  setup.heat = {.diffusivity = diffusivity, .initial = [=](Vec at) { return std::sin(wave * at[axis]); }};
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  simulation.advance(1500);
  for (const double place : {6.5, 20.5}) {
    Vec point{0.5, 0.5, 0.5};
    point[axis] = place;
    CHECK_THAT(temperature_at(simulation, point),
               WithinAbs(std::sin(wave * (place - 36)) * std::exp(-diffusivity * wave * wave * 1500), 0.005));
  }
}

TEST_CASE("a stream takes what a body gives it from its inlet to its outlet") {
  Setup setup = test::lattice_setup(2, {72, 24, 1}, 0.62);
  setup.heat = {.diffusivity = 0.04};
  setup.bodies = {{"rod", circle({24, 12.2}, 3.3)}};
  const double flux = GENERATE(0.0, 0.01);
  setup.boundaries = {inlet(Face::xmin, {0.02, 0}).at_temperature(1), outlet(Face::xmax),
                      symmetry(Face::rest), wall("rod").with_heat_flux(flux)};
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  simulation.advance(14000);
  const double rise = simulation.heat_flows()[0].power / (0.02 * 24);
  CHECK_THAT(rise, WithinAbs(flux * 2 * pi * 3.3 / (0.02 * 24), 0.02));
  CHECK_THAT(temperature_at(simulation, {71.5, 6}), WithinAbs(1 + rise, 0.01));
}

TEST_CASE("the heated cavity has de Vahl Davis's Nusselt number within 1%") {
  const auto [rayleigh, nusselt, seconds] =
      GENERATE(std::array{1e3, 1.118, 15.0}, std::array{1e4, 2.243, 40.0});
  Simulation simulation(
      make_plan(air(Domain::square(1, 40), rayleigh, Face::xmin, Face::xmax), test::machine()));
  advance_by(simulation, seconds);
  const std::vector<HeatFlow> flows = simulation.heat_flows();
  CHECK_THAT(flows[0].nusselt, WithinRel(nusselt, 0.01));
  CHECK_THAT(flows[1].power, WithinRel(-flows[0].power, 0.002));
}

TEST_CASE("with a wall function, a coarse grid gives a turbulent plate Petukhov's heat transfer within 10%") {
  constexpr double speed = 30, length = 2, viscosity = 1.5e-5;
  const double prandtl = GENERATE(0.71, 7.0), reynolds = speed * length / viscosity;
  Setup setup;
  setup.domain = {.dimensions = 2, .max = {length, 0.16}, .spacing = 0.01};
  setup.scales = {length, speed};
  setup.fluid.viscosity = viscosity;
  setup.turbulence.model = TurbulenceModel::smagorinsky;
  setup.heat = {.diffusivity = viscosity / prandtl};
  setup.boundaries = {inlet(Face::xmin, {speed, 0}), outlet(Face::xmax), free_slip(Face::ymax),
                      wall(Face::ymin).at_temperature(1)};
  Simulation simulation(make_plan(setup, test::machine()));
  advance_by(simulation, 3 * length / speed);
  const double friction = 0.037 / std::pow(reynolds, 0.2);  // half of the mean Cf
  const double stanton = friction / (1 + 12.7 * std::sqrt(friction) * (std::pow(prandtl, 2.0 / 3) - 1));
  CHECK_THAT(simulation.heat_flows()[0].nusselt, WithinRel(stanton * reynolds * prandtl, 0.1));
}

TEST_CASE("a grid that is too coarse for the scalar alone is said to be") {
  Setup setup = test::lattice_setup(2, {12, 12, 1}, 0.6);
  setup.heat = {.diffusivity = 1e-5};
  CHECK(std::ranges::any_of(make_plan(setup, test::machine()).notes,
                            [](const std::string& note) { return note.find("cell Péclet") != note.npos; }));
}

TEST_CASE("noise in a scalar that hardly diffuses does not grow in a fast stream") {
  const int dimensions = GENERATE(2, 3);
  const bool is_open = GENERATE(false, true);
  Setup setup = test::lattice_setup(dimensions, {23, 8, 7}, 0.51, {!is_open, true, dimensions == 3});
  const Vec stream = GENERATE(Vec{0.18, 0, 0}, Vec{0.1, 0.1, 0.05});
  setup.initial.velocity = uniform(stream);
  if (is_open) setup.boundaries = {inlet(Face::xmin, stream), outlet(Face::xmax)};
  setup.heat = {.diffusivity = 1e-7, .initial = [](Vec at) { return std::sin(77 * at.x * at.y + 9 * at.z); }};
  Simulation simulation(make_plan(setup, test::machine()));
  simulation.advance(2000);
  CAPTURE(dimensions, is_open, stream.x);
  for (const double x : {0.5, 11.5, 22.5}) CHECK(std::abs(temperature_at(simulation, {x, 3.5, 0.5})) < 1);
}

TEST_CASE("a scalar that hardly diffuses stays bounded in corners and round a body") {
  const int flow = GENERATE(0, 1, 2);
  Setup setup = test::lattice_setup(2, {48, 24, 1}, 0.51);
  setup.boundaries = {inlet(Face::xmin, {0.08, 0}), outlet(Face::xmax), wall(Face::ymin).at_temperature(1)};
  if (flow == 1) setup.boundaries = {moving_wall(Face::ymax, {0.08, 0}), wall(Face::ymin).at_temperature(1)};
  if (flow == 2) setup.bodies = {{"rod", circle({14, 11.3}, 3.6)}};
  setup.heat = {.diffusivity = 1e-7, .initial = everywhere(0.5)};
  Simulation simulation(make_plan(setup, test::machine()));
  simulation.advance(20000);
  std::vector<Vec> points;
  for_each_cell(simulation.plan().grid().box(),
                [&](Index cell) { points.push_back(simulation.plan().grid().position(cell)); });
  double farthest = 0;
  for (const Sample& sample : simulation.sample(points))
    farthest = std::fmax(farthest, std::abs(sample.temperature - 0.5));
  CAPTURE(flow);
  CHECK(farthest < 1.5);
}
