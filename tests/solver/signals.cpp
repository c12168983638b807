// Tables, and what is made of histories.
#include "tests/catch.hpp"

#include <numbers>

#include "solver/readings.hpp"

using namespace bora;

TEST_CASE("a periodic table passes through its rows in every cycle, and stays between them") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> any(0.01, 1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<TableRow> rows{{any(random), any(random)}};
    for (int n = 0; n <= trial % 9; ++n) rows.push_back({rows.back().time + any(random), any(random)});
    const double period = rows.back().time - rows.front().time + any(random), shift = (trial - 20) * period;
    const Signal signal = periodic(rows, period);
    for (std::size_t n = 1; n < rows.size(); ++n) {
      CHECK_THAT(signal(rows[n].time + shift), WithinAbs(rows[n].value, 1e-9));
      const double between = signal(std::lerp(rows[n - 1].time, rows[n].time, any(random)) + shift);
      CHECK((between - rows[n - 1].value) * (between - rows[n].value) <= 1e-12);
    }
  }
}

TEST_CASE("a table that is no cycle is refused") {
  CHECK_THROWS_WITH(periodic({{0, 1}}), ContainsSubstring("two rows"));
  CHECK_THROWS_WITH(periodic({{0, 1}, {2, 0}, {1, 1}}), ContainsSubstring("row 3"));
  CHECK_THROWS_WITH(periodic({{0, 1}, {1, NAN}, {2, 1}}), ContainsSubstring("row 2"));
  CHECK_THROWS_WITH(periodic({{0, 1}, {1, 2}}), ContainsSubstring("starts at 1 and ends at 2"));
  CHECK_THROWS_WITH(periodic({{0, 1}, {1, 2}}, 0.5), ContainsSubstring("period of 0.5"));
}

TEST_CASE("a sampled sine has its mean, period and peak") {
  constexpr double period = 3.7;
  std::vector<Readings> history;
  for (int row = 0; row < 400; ++row) {
    const double time = 0.1 * row, wave = std::sin(2 * std::numbers::pi * time / period);
    history.push_back({time, {{{}, {}, 3 + wave * wave, 0.2 + wave}}, {}});
  }
  CHECK_THAT(mean_since(history, history.back().time - 4 * period).forces[0].cd, WithinRel(3.5, 1e-4));
  const Cycle cycle = last_cycle(history, 0, {.length = 2, .velocity = 5});
  CHECK_THAT(cycle.strouhal, WithinRel(2 / (5 * period), 1e-4));
  CHECK_THAT(cycle.peak_cd, WithinRel(4, 1e-3));
  CHECK_THAT(cycle.peak_cl, WithinRel(1.2, 1e-3));
}

TEST_CASE("a lift that dies away, stops swinging or only jitters has no cycle") {
  const auto period_of = [](const auto& lift) {
    std::vector<Readings> history;
    for (int row = 0; row < 400; ++row) history.push_back({0.1 * row, {{{}, {}, 0, lift(0.1 * row)}}, {}});
    return last_cycle(history, 0, {.length = 1, .velocity = 1}).period;
  };
  const double pi = std::numbers::pi;
  CHECK_THAT(period_of([=](double t) { return std::sin(pi * t); }), WithinRel(2, 1e-6));
  CHECK(period_of([=](double t) { return 100 * std::exp(-t / 5) * std::sin(pi * t); }) == 0);
  CHECK(period_of([=](double t) { return t < 30 ? std::sin(pi * t) : -0.1; }) == 0);
  CHECK(period_of([=](double t) { return 1e-6 * std::sin(pi * t); }) == 0);
}
