#include "tests/catch.hpp"

#include <cmath>
#include <random>

#include "lattice/scheme.hpp"

using namespace bora;

namespace {

template <int D>
State<D, double> random_state(std::mt19937& random) {
  State<D, double> state;
  for (double& value : state.values) value = std::uniform_real_distribution(-0.1, 0.1)(random);
  return state;
}

/// The sum over whole populations, weights included, of a function of the direction.
template <class S, class Function>
double moment(const Populations<double>& f, Function function) {
  double sum = 0;
  for (int i = 0; i < direction_count; ++i) {
    if (S::has(i)) sum += (f[i] + S::weight(i)) * function(cast<double>(step_of(i)));
  }
  return sum;
}

template <class S>
void check_collision() {
  constexpr int dimensions = S::dimensions;
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const auto state = random_state<dimensions>(random);
    const double keep = std::uniform_real_distribution(-1.0, 1.0)(random), density = 1 + state.excess();
    Populations<double> f{};
    collide<S>(state, keep, f);
    const auto peculiar = [&](Vec c, int a) { return c[a] - state.velocity(a); };
    REQUIRE_THAT(moment<S>(f, [](Vec) { return 1.0; }), WithinAbs(density, 1e-14));
    for (int a = 0; a < dimensions; ++a) {
      REQUIRE_THAT(moment<S>(f, [&](Vec c) { return peculiar(c, a); }), WithinAbs(0, 1e-14));
      for (int b = 0; b < dimensions; ++b) {
        const double stress = a == b ? density / 3 + keep * state.normal(a) : keep * state.shear(a, b);
        const auto second = [&](Vec c) { return peculiar(c, a) * peculiar(c, b); };
        REQUIRE_THAT(moment<S>(f, second), WithinAbs(stress, 1e-14));
        const auto third = [&](Vec c) { return second(c) * peculiar(c, b); };
        if (a != b) REQUIRE_THAT(moment<S>(f, third), WithinAbs(0, 1e-14));
      }
    }

    Sums<dimensions, double> sums{};
    begin_sums<S>(f, sums);
    end_sums<S>(f, sums);
    State<dimensions, double> again{};
    finish(sums, Vec{}, again);
    for (int i = 0; i < state.size; ++i) {
      REQUIRE_THAT(again.values[i], WithinAbs(state.values[i] * (i > dimensions ? keep : 1), 1e-14));
    }
  }
}

std::array<float, 2> stored(std::array<float, 2> values, std::uint32_t key) {
  std::array<std::uint32_t, 2> codes{};
  Fixed16::encode(values, key, codes);
  for (std::uint32_t& code : codes) code &= 0xFFFF;
  Fixed16::decode<float>(codes, values);
  return values;
}

}  // namespace

TEST_CASE("collision keeps mass and momentum, relaxes the stress, and leaves no third central moment") {
  check_collision<D2Q9>();
  check_collision<D3Q19>();
  check_collision<D3Q27>();
}

TEST_CASE("16-bit rounding is right on average, however small the value") {
  for (const float value : {0.0F, 2e-7F, -3e-6F, 0.1234567F}) {
    constexpr int steps = 200000;
    double sum = 0, worst = 0;
    for (int step = 0; step < steps; ++step) {
      const double error = stored({0, value}, dither_key({3, 5, 7}, step))[1] - value;
      sum += error;
      worst = std::max(worst, std::abs(error));
    }
    CHECK(worst <= Fixed16::resolution);
    CHECK(std::abs(sum / steps) < 0.005 * Fixed16::resolution);
  }
}

TEST_CASE("a 16-bit value out of range reads back as NaN and never wraps") {
  for (const float value : {0.2501F, -0.2501F, 0.5F, 7.0F, -96.25F, 1e30F, INFINITY, NAN}) {
    CHECK(std::isnan(stored({0, value}, 12345)[0]));
    CHECK(std::isnan(stored({value, 0}, 12345)[0]));
  }
  CHECK_THAT(stored({0.2499F, -0.2499F}, 12345)[1], WithinAbs(-0.2499, Fixed16::resolution));
}

TEST_CASE("the Smagorinsky viscosity is the constant squared times the strain rate") {
  const Physics physics{.relaxation_rate = 1 / 0.51, .acceleration = {}, .smagorinsky = 0.17};
  State<3, double> state{};
  state.shear(0, 2) = 0.004;
  const double time = 1 / (1 - Coefficients<double>(physics).keep_at(state, {}));
  const double shear_rate = 3 * state.shear(0, 2) / time;
  CHECK_THAT((time - 0.51) / 3, WithinRel(0.17 * 0.17 * shear_rate, 1e-12));
}

TEST_CASE("a sponge raises the relaxation time quadratically, and only inside it") {
  Physics physics{.relaxation_rate = 1 / 0.6, .acceleration = {}};
  physics.sponges[1] = {.start = 90, .face = 100, .rise = 0.2};
  physics.sponges[4] = {.start = 8, .face = 0, .rise = 0.1};
  const auto time = [&](Vec3<int> cell) {
    return 1 / (1 - Coefficients<double>(physics).keep_at(State<3, double>{}, cell));
  };
  CHECK_THAT(time({50, 0, 20}), WithinRel(0.6, 1e-12));
  CHECK_THAT(time({95, 0, 20}), WithinRel(0.65, 1e-12));
  CHECK_THAT(time({50, 0, 0}), WithinRel(0.7, 1e-12));
}
