// Turbulent flow between two walls, in units of the half-height and the friction velocity.
#include <cmath>
#include <numbers>

#include "reference.hpp"

int main(int argc, char** argv) {
  using std::numbers::pi;
  bora::Program program("channel3d", "Turbulent channel at a friction Reynolds number of 180");
  const int& resolution = program.option("resolution", 64, "cells across half the height", bora::at_least(2));
  program.at_end(compare_with_simulation);

  return program.run(argc, argv, [&] {
    static constexpr double reynolds = 178.12;
    bora::Setup setup;
    setup.domain = {.max = {2 * pi, 2, pi}, .spacing = 1.0 / resolution, .periodic = {true, false, true}};
    setup.scales = {.length = 1.0, .velocity = 15.7};  // the bulk velocity
    setup.fluid = {.viscosity = 1 / reynolds, .acceleration = {1.0, 0.0, 0.0}};
    // The bulk velocity takes about nine time units to settle, so it starts near its end: Reichardt's law of
    // the wall, with slanted rolls that soon break down.
    setup.initial.velocity = [](bora::Vec at) {
      const double y = at.y - 1, bump = 1 - y * y, plus = reynolds * std::max(1 - std::abs(y), 0.0);
      bora::Vec velocity{2.44 * std::log1p(0.41 * plus) +
                         7.8 * (1 - std::exp(-plus / 11) - plus / 11 * std::exp(-plus / 3))};
      for (const auto [along, across] : {std::array{0, 6}, {1, 4}, {2, -2}, {3, 8}, {5, -10}}) {
        const double phase = along * (at.x + 1) + across * at.z;
        velocity += bora::Vec{0, bump * bump * std::cos(phase), 4 * y * bump * std::sin(phase) / across};
      }
      return velocity;
    };
    setup.initial.is_thread_safe = true;
    setup.stop = bora::at_time(36);
    setup.outputs = {bora::fields(), bora::Averaging{.start = 12, .steps = 256}};
    return setup;
  });
}
