// Walls that lie askew to the grid, against exact solutions.
#include "tests/catch.hpp"

#include <complex>
#include <numbers>

#include "solver/wall_shear.hpp"
#include "tests/support/flows.hpp"

using namespace bora;
using std::numbers::pi;

namespace {

constexpr double viscosity = 0.1, relaxation_time = 0.8;

/// Starts from the exact flow, and runs until any other start would be forgotten.
std::unique_ptr<Simulation> settled(Setup setup, const VectorField& exact, double steps) {
  setup.initial.velocity = exact;
  auto simulation = std::make_unique<Simulation>(make_plan(setup, test::machine(), test::in_doubles));
  simulation->advance(static_cast<std::int64_t>(steps));
  return simulation;
}

/// The slope of the least-squares line through the logarithms of the errors at some sizes.
double order_of(const std::function<double(int)>& error_at, const std::vector<int>& sizes) {
  double x = 0, y = 0, xx = 0, xy = 0;
  for (const int size : sizes) {
    const double error = error_at(size);
    UNSCOPED_INFO("size " << size << ": error " << error);
    x += std::log(size), y += std::log(error), xx += std::pow(std::log(size), 2),
        xy += std::log(size) * std::log(error);
  }
  const auto count = static_cast<double>(sizes.size());
  return -(count * xy - x * y) / (count * xx - x * x);
}

/// A channel along the diagonal of a periodic box.
double channel_error(int size) {
  const Index cells{7 * size, 3 * size, 1};
  const Vec along = Vec{7, 3} / std::hypot(7, 3), across{-along.y, along.x};
  const double pitch = 3 * size * across.y, half = 0.4 * pitch, peak = 0.02 / size;
  const auto height = [=](Vec at) { return std::remainder(dot(at, across) - 0.13, pitch); };
  const auto exact = [=](Vec at) { return peak * std::max(0.0, 1 - std::pow(height(at) / half, 2)) * along; };
  Setup setup = test::lattice_setup(2, cells, relaxation_time, {true, true, false});
  setup.bodies = {{"walls", signed_distance([=](Vec at) { return half - std::abs(height(at)); })}};
  setup.fluid.acceleration = 2 * viscosity * peak / (half * half) * along;
  return test::error_against(*settled(setup, exact, 3 * half * half / viscosity), exact);
}

/// A pipe along the diagonal of a periodic box.
struct InclinedPipe {
  explicit InclinedPipe(int size)
      : cells(std::int64_t{size} * Index{5, 4, 3}), radius(1.15 * size), peak(0.02 / size) {}

  double distance(Vec at) const {
    double nearest = infinity;
    for_each_cell({{-1, -1, -1}, {2, 2, 2}}, [&](Index image) {
      const Index shift{image.x * cells.x, image.y * cells.y, image.z * cells.z};
      nearest = std::min(nearest, norm(cross(at - Vec{0.1, 0.2} + cast<double>(shift), axis)));
    });
    return nearest;
  }
  Vec operator()(Vec at) const { return peak * std::max(0.0, 1 - std::pow(distance(at) / radius, 2)) * axis; }

  std::unique_ptr<Simulation> run() const {
    Setup setup = test::lattice_setup(3, cells, relaxation_time, {true, true, true});
    setup.bodies = {{"pipe", signed_distance([*this](Vec at) { return radius - distance(at); })}};
    setup.fluid.acceleration = 4 * viscosity * peak / (radius * radius) * axis;
    setup.wall_shear.emplace();
    return settled(setup, *this, radius * radius / viscosity);
  }

  Index cells;
  double radius, peak;
  Vec axis = Vec{5, 4, 3} / std::sqrt(50.0);
};

/// The inner cylinder turns. The outer one has twice its radius.
struct TaylorCouette {
  explicit TaylorCouette(int size)
      : inner(size), spin(0.02 / (inner * inner)), centre{2 * inner + 1.1, 2 * inner + 0.83} {}

  Vec operator()(Vec at) const {
    const double r = norm(at - centre) / inner;
    return r > 1 && r < 2 ? cross({0, 0, spin * (4 / (r * r) - 1) / 3}, at - centre) : Vec{};
  }

  std::unique_ptr<Simulation> run() const {
    const auto side = static_cast<std::int64_t>(4 * inner + 2);
    Setup setup = test::lattice_setup(2, {side, side, 1}, relaxation_time);
    setup.bodies = {{"rotor", circle(centre, inner)}, {"housing", circle(centre, 2 * inner), Inside::fluid}};
    setup.boundaries = {rotating_wall("rotor", centre, {0, 0, spin})};
    return settled(setup, *this, inner * inner / viscosity);
  }

  double inner, spin;
  Vec centre;
};

std::complex<double> bessel(int order, std::complex<double> z) {
  std::complex<double> term = order == 0 ? 1.0 : z / 2.0, sum = term;
  for (int k = 1; k < 40; ++k) sum += term *= -z * z / (4.0 * k * (k + order));
  return sum;
}

}  // namespace

TEST_CASE("flow in an inclined channel converges at second order") {
  const double order = order_of(channel_error, {4, 8, 16});
  CHECK(order > 1.9);
}

TEST_CASE("flow in an inclined pipe converges at second order") {
  const auto error = [](int size) {
    return test::error_against(*InclinedPipe(size).run(), InclinedPipe(size));
  };
  const double order = order_of(error, {4, 8});
  CHECK(order > 1.9);
}

TEST_CASE("Taylor-Couette flow converges at second order") {
  const auto error = [](int size) {
    return test::error_against(*TaylorCouette(size).run(), TaylorCouette(size));
  };
  const double order = order_of(error, {8, 16, 32});
  CHECK(order > 1.9);
}

TEST_CASE("the torques on a rotor and its housing are Couette's, and opposite") {
  const TaylorCouette flow(16);
  const double torque = 4 * pi * viscosity * flow.spin * flow.inner * flow.inner * 4 / 3;
  const std::vector<Force> forces = flow.run()->readings().forces;
  CHECK_THAT(forces[0].torque.z, WithinRel(-torque, 0.005));
  CHECK_THAT(forces[1].torque.z, WithinRel(torque, 0.005));
}

TEST_CASE("the shear stress on an inclined pipe is within 3% of Poiseuille's everywhere") {
  const InclinedPipe pipe(7);
  const auto simulation = pipe.run();
  const Vec exact = 2 * viscosity * pipe.peak / pipe.radius * pipe.axis;
  double worst = 0, mean = 0, area = 0;
  const std::vector<Vec> stresses = simulation->wall_shear()->stresses();
  for (const Vec& stress : stresses) {
    worst = std::max(worst, norm(stress - exact) / norm(exact));
    mean += norm(stress) / norm(exact) / static_cast<double>(stresses.size());
  }
  for (const WallFacet& facet : simulation->wall_shear()->facets()) area += facet.area;
  CHECK(worst < 0.03);
  CHECK_THAT(mean, WithinAbs(1, 0.01));
  CHECK_THAT(area, WithinRel(2 * pi * pipe.radius * norm(cast<double>(pipe.cells)), 0.01));
  CHECK_THAT(dot(simulation->readings().forces[0].force, pipe.axis), WithinRel(norm(exact) * area, 0.02));
}

TEST_CASE("an oscillating pressure drives Womersley's flow, to within 1%") {
  constexpr double radius = 20, length = 12, period = 1600, frequency = 2 * pi / period, gradient = 1e-5,
                   slow = 0.098;
  constexpr std::complex<double> i(0, 1);
  const Vec centre{0, 21.1, 20.8};
  const std::complex<double> k = std::sqrt(-i * frequency / slow), wall = bessel(0, k * radius);  // α = 4.0
  const auto exact = [=](double time) {
    return [=](Vec at) {
      const double r = std::min(radius, std::hypot(at.y - centre.y, at.z - centre.z));
      return Vec{std::real(gradient / (i * frequency) * (1.0 - bessel(0, k * r) / wall) *
                           std::exp(i * frequency * time))};
    };
  };
  Setup setup = test::lattice_setup(3, {12, 42, 42}, 0.5 + 3 * slow);
  setup.bodies = {{"pipe", cylinder(centre - Vec{9}, centre + Vec{19}, radius), Inside::fluid}};
  const Signal head([=](double time) { return gradient * length * std::cos(frequency * time); }, period);
  setup.boundaries = {pressure(Face::xmin, head), outlet(Face::xmax)};
  setup.initial = {exact(0), [=](Vec at) { return gradient * (length - at.x); }};
  setup.wall_shear.emplace();
  Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
  simulation.advance(2400);
  double error = 0, energy = 0;  // over half a cycle, which the other half mirrors
  for (int phase = 0; phase < 4; ++phase) {
    simulation.advance(200);
    const double now = simulation.diagnostics().kinetic_energy;
    error += now * std::pow(test::error_against(simulation, exact(simulation.time())), 2);
    energy += now;
  }
  CHECK(std::sqrt(error / energy) < 0.01);

  const double amplitude = std::abs(slow * gradient / frequency * k * bessel(1, k * radius) / wall);
  const std::vector<ShearMean>& means = simulation.wall_shear()->cycle_means();
  REQUIRE(simulation.wall_shear()->cycles() == 2);
  double magnitude = 0;
  for (const ShearMean& mean : means) magnitude += mean.magnitude / static_cast<double>(means.size());
  CHECK_THAT(magnitude, WithinRel(2 / pi * amplitude, 0.03));
  CHECK_THAT(means[means.size() / 2].oscillatory_index(), WithinAbs(0.5, 0.01));
}

TEST_CASE("a plane of symmetry gives half of the whole flow") {
  const Lattice lattice = GENERATE(Lattice::d2q9, Lattice::d3q19, Lattice::d3q27);
  const bool flat = lattice == Lattice::d2q9;
  const auto drag = [&](std::int64_t height) {
    Setup setup = test::lattice_setup(flat ? 2 : 3, {14, height, flat ? 1 : 10}, 0.6, {true, false, false});
    setup.numerics.lattice = lattice;
    setup.numerics.wall_rule = WallRule::one_cell;
    setup.bodies = {{"ball", sphere({7.2, 6, flat ? 0 : 4.6}, 2.7)}};
    setup.fluid.acceleration.x = 2e-4;
    if (height == 6) setup.boundaries = {symmetry(Face::ymax)};
    Simulation simulation(make_plan(setup, test::machine(), test::in_doubles));
    simulation.advance(200);
    return simulation.readings().forces[0].force.x;
  };
  const double half = drag(6), whole = drag(12);
  CHECK_THAT(2 * half, WithinRel(whole, 1e-4));
}

TEST_CASE("a stream along inclined slip walls is not slowed") {
  const Vec along = Vec{2, 1} / std::sqrt(5.0), across{-along.y, along.x};
  Setup setup = test::lattice_setup(2, {32, 16, 1}, 0.6, {true, true, false});
  const auto distance = [=](Vec at) {
    return std::abs(std::remainder(dot(at, across) - 0.1, 16 * across.y)) - 2;
  };
  setup.bodies = {{"plate", signed_distance(distance)}};
  setup.boundaries = {free_slip("plate")};
  const auto simulation = settled(setup, uniform(0.05 * along), 2000);
  CHECK_THAT(dot(simulation->diagnostics().mean_velocity, along), WithinRel(0.05, 1e-6));
}

TEST_CASE("a slip cylinder in a nearly inviscid stream has potential flow's peak speed, and little drag") {
  Setup setup = test::lattice_setup(2, {100, 60, 1}, 0.505);
  setup.scales.velocity = 0.07;
  setup.bodies = {{"cylinder", circle({30, 30.3}, 6)}};
  setup.boundaries = {free_slip("cylinder"), inlet(Face::xmin, {0.07, 0}), outlet(Face::xmax),
                      free_slip(Face::rest)};
  Simulation simulation(make_plan(setup, test::machine()));
  simulation.advance(4000);
  CHECK_THAT(simulation.diagnostics().max_speed, WithinRel(2 * 0.07, 0.15));
  CHECK(std::abs(simulation.mean_readings().forces[0].cd) < 0.3);  // with no slip, it is over 1.3
}

TEST_CASE("the default walls keep a coarse cavity stable") {
  Setup setup;
  setup.domain = Domain::cube(1, 24, GENERATE(Placement::centred, Placement::on_faces));
  setup.scales = {.length = 1, .velocity = 1};
  const double cell_reynolds = GENERATE(21, 42, 400);
  setup.fluid.viscosity = 1 / (24 * cell_reynolds);
  setup.boundaries = {moving_wall(Face::ymax, {1, 0, 0})};
  Simulation simulation(make_plan(setup, test::machine()));
  simulation.advance(4096);
  CAPTURE(cell_reynolds, setup.domain.placement);
  CHECK(simulation.diagnostics().max_speed < 1);
}
