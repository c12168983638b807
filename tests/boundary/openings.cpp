// Inlets and outlets, against the laws that they state.
#include "tests/catch.hpp"

#include <numbers>

#include "tests/support/flows.hpp"

using namespace bora;
using std::numbers::pi;

namespace {

/// 16 wide, and its resistance is 12 ν L / H³.
constexpr double length = 40, width = 16, channel_viscosity = 0.1, rate = 0.08;
constexpr double channel_resistance = 12 * channel_viscosity * length / (width * width * width);

Setup channel(std::vector<Boundary> boundaries) {
  Setup setup = test::lattice_setup(2, {40, 16, 1}, 0.8);
  setup.boundaries = std::move(boundaries);
  return setup;
}

/// An inlet in the middle of a channel's side, and an outlet at each end.
Setup junction(Condition left, Condition right) {
  return channel({flow_inlet(Disc{{length / 2, 0}, {0, -1}, 6}, rate),
                  {Face::xmin, std::move(left), "left"},
                  {Face::xmax, std::move(right), "right"}});
}

std::vector<Readings> history_of(const Setup& setup, std::int64_t steps) {
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  simulation.advance(steps);
  return simulation.history();
}

std::vector<OpeningFlow> settled_flows(const Setup& setup) {
  return history_of(setup, 10000).back().openings;
}

}  // namespace

TEST_CASE("a flow-rate inlet delivers its rate, against Poiseuille's pressure drop") {
  const auto flows = settled_flows(channel({flow_inlet(Face::xmin, rate), pressure(Face::xmax, 3.0)}));
  CHECK_THAT(flows[0].outflow, WithinRel(-rate, 1e-10));
  CHECK_THAT(flows[1].outflow, WithinRel(rate, 1e-6));
  CHECK_THAT(flows[0].pressure - 3, WithinRel(channel_resistance * rate, 0.01));
  CHECK_THAT(flows[1].pressure, WithinAbs(3, 0.002 * channel_resistance * rate));
}

TEST_CASE("two pressures drive Poiseuille's flow rate") {
  const auto flows =
      settled_flows(channel({pressure(Face::xmin, channel_resistance * rate), outlet(Face::xmax)}));
  CHECK_THAT(flows[0].outflow, WithinRel(-rate, 0.01));
  CHECK_THAT(flows[1].outflow, WithinRel(-flows[0].outflow, 1e-6));
}

TEST_CASE("discs across an inclined pipe cut it short, and carry Poiseuille's flow") {
  const Vec axis = Vec{6, 3, 2} / 7.0, start{7, 8, 8}, end = start + 24.0 * axis;
  const double radius = 6, flow = 0.3, drop = 8 * channel_viscosity * 24 * flow / (pi * std::pow(radius, 4));
  Setup setup = test::lattice_setup(3, {34, 26, 23}, 0.8);
  setup.bodies = {{"pipe", cylinder(start - 99.0 * axis, end + 99.0 * axis, radius), Inside::fluid}};
  const Disc first{start, -axis, radius + 0.5}, second{end, axis, radius + 0.5};
  const bool by_pressure = GENERATE(false, true);
  setup.boundaries = {by_pressure ? pressure(first, drop) : flow_inlet(first, flow), outlet(second)};
  const auto flows = history_of(setup, 1300).back().openings;
  CAPTURE(by_pressure);
  CHECK_THAT(flows[1].outflow, WithinRel(-flows[0].outflow, 0.005));
  CHECK_THAT((flows[0].pressure - flows[1].pressure) / flows[1].outflow, WithinRel(drop / flow, 0.04));
}

TEST_CASE("a coarse pipe delivers all of a fast flow") {
  const Vec axis = Vec{6, 3, 2} / 7.0, start{7, 7, 7}, end = start + 40.0 * axis;
  const double radius = 5, flow = 0.05 * pi * radius * radius;
  Setup setup = test::lattice_setup(3, {46, 31, 25}, 0.52);
  setup.bodies = {{"pipe", cylinder(start, end, radius), Inside::fluid}};
  setup.boundaries = {flow_inlet(Disc{start, -axis, radius}, flow), outlet(Disc{end, axis, radius})};
  CHECK_THAT(history_of(setup, 3000).back().openings[1].outflow, WithinRel(flow, 5e-4));
}

TEST_CASE("an inlet that is a function of time is followed exactly, in any of its forms") {
  const auto strength = [](double time) { return 0.01 * std::sin(time / 90); };
  const auto profile = [](Vec at) { return Vec{1, 0.1 * at.y / width}; };
  const Setup product = channel({inlet(Face::xmin, {profile, strength}), outlet(Face::xmax)});
  const Setup field =
      channel({inlet(Face::xmin, [=](Vec at, double time) { return strength(time) * profile(at); }),
               outlet(Face::xmax)});
  const auto flow = [](const Setup& setup) {
    return test::flow_after(300, setup, test::machine(), test::in_doubles);
  };
  CHECK(test::largest_error(flow(field), flow(product)) < 1e-12);
  for (const Readings& row :
       history_of(channel({flow_inlet(Face::xmin, strength), outlet(Face::xmax)}), 300)) {
    CHECK_THAT(row.openings[0].outflow, WithinAbs(-strength(row.time + 0.5), 1e-12));  // the step's middle
  }
}

TEST_CASE("resistances share a flow as they would a current") {
  const double scale = GENERATE(1.0, 1e3) * channel_resistance;
  const auto flows = settled_flows(junction(Pressure{0.0, scale}, Pressure{0.0, 3 * scale}));
  CAPTURE(scale);
  CHECK_THAT(flows[0].outflow + flows[1].outflow, WithinRel(rate, 1e-4));
  CHECK_THAT(flows[0].pressure / flows[0].outflow, WithinRel(scale, 0.002));
  CHECK_THAT(flows[1].pressure / flows[1].outflow, WithinRel(3 * scale, 0.002));
}

TEST_CASE("a flow split gives each outlet its share") {
  const auto flows =
      settled_flows(junction(FlowSplit{0.2}, GENERATE(Condition(FlowSplit{0.8}), Condition(Pressure{}))));
  CHECK_THAT(flows[0].outflow, WithinRel(0.2 * rate, 1e-3));
  CHECK_THAT(flows[1].outflow, WithinRel(0.8 * rate, 1e-3));
}

TEST_CASE("a Windkessel charges as its circuit does") {
  constexpr double proximal = 0.5, distal = 4, decay_time = 3000, frequency = 2 * pi / 5000;
  const auto inflow = [](double time) { return rate * (1 - std::cos(frequency * time)); };
  const Setup setup = channel(
      {flow_inlet(Face::xmin, inflow), windkessel(Face::xmax, proximal, decay_time / distal, distal)});
  double worst = 0;
  for (const Readings& row : history_of(setup, 10000)) {
    const double lag = frequency * decay_time, angle = frequency * row.time,
                 decay = std::exp(-row.time / decay_time);
    const double stored = 1 - decay - (std::cos(angle) + lag * std::sin(angle) - decay) / (1 + lag * lag);
    worst = std::max(
        worst, std::abs(row.openings[1].pressure - proximal * inflow(row.time) - distal * rate * stored));
  }
  CHECK(worst < 0.02 * distal * rate);
}

TEST_CASE("a long and nearly inviscid duct has stopped ringing when sound has crossed it 14 times") {
  Setup setup = test::lattice_setup(2, {200, 4, 1}, 0.505);
  const auto sheared = [](Vec at) { return Vec{0.05 + 1e-5 * at.y}; };  // so that it starts from rest
  setup.boundaries = {inlet(Face::xmin, GENERATE_COPY(Velocity(sheared), Velocity(0.05, 0))),
                      outlet(Face::xmax), free_slip(Face::rest)};
  const double crossing = 200 * std::sqrt(3.0), dynamic_pressure = 0.05 * 0.05 / 2;
  double ringing = 0;
  for (const Readings& row : history_of(setup, 7000)) {
    if (row.time > 14 * crossing)
      ringing = std::max(ringing, std::abs(row.openings[0].pressure) / dynamic_pressure);
  }
  CHECK(ringing < 0.01);
}

TEST_CASE("vortices leave through an outlet at a high Reynolds number, and a sponge weakens them") {
  const auto swirl_at_outlet = [](double sponge) {
    Setup setup = test::lattice_setup(2, {120, 48, 1}, 0.503);
    setup.bodies = {{"cylinder", circle({24, 23.3}, 5)}};
    setup.boundaries = {inlet(Face::xmin, {0.08, 0}), outlet(Face::xmax).with_sponge(sponge),
                        free_slip(Face::rest)};
    Simulation simulation(make_plan(setup, test::machine()));
    simulation.advance(6000);
    double sum = 0;
    for (int n = 0; n < 50; ++n) {
      simulation.advance(40);
      sum += std::pow(simulation.sample(std::array{Vec{114, 24}})[0].velocity.y / 0.08, 2) / 50;
    }
    CHECK(simulation.diagnostics().max_speed < 0.2);
    return std::sqrt(sum);
  };
  const double plain = swirl_at_outlet(0);
  CHECK(plain > 0.1);
  CHECK(swirl_at_outlet(40) < 0.9 * plain);  // viscosity alone would leave about 0.85
}
