#include "solver/inlet_turbulence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/error.hpp"

namespace bora {
namespace {

constexpr int frequencies = 10, modes_of_each = 8, mode_count = frequencies * modes_of_each;
constexpr double pi = std::numbers::pi;

struct Mode {
  Vec wave;       ///< 1/m
  Vec amplitude;  ///< at right angles to it
  double phase = 0;
};

/// The library's distributions differ between compilers, and the engine does not.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}
  double share() { return (static_cast<double>(engine_()) + 0.5) / 0x1p32; }

  /// A unit vector at right angles to `axis`.
  Vec across(Vec axis, int dimensions) {
    const Vec first =
        cross(axis, dimensions == 2 || std::abs(axis.z) < 0.9 * norm(axis) ? Vec{0, 0, 1} : Vec{1, 0, 0});
    if (dimensions == 2) return (share() < 0.5 ? 1.0 : -1.0) * first / norm(first);
    const Vec second = cross(axis, first);
    const double angle = 2 * pi * share();
    return std::cos(angle) * first / norm(first) + std::sin(angle) * second / norm(second);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace

Velocity frozen_eddies(const InletTurbulence& turbulence, Vec stream, double spacing, int dimensions) {
  // Wave vectors of a Gaussian spectrum: |k|² is chi-squared, and its direction is uniform.
  const double spread = std::sqrt(pi / 2) / turbulence.length, largest = pi / 2 / spacing;
  const Vec along = stream / norm(stream);
  Random random(turbulence.seed);
  Velocity velocity;
  for (int n = 0; n < frequencies; ++n) {
    // The logistic curve stands in for the normal one. One frequency comes from each tenth of it.
    const double quantile = (n + 0.25 + random.share() / 2) / frequencies;
    const double streamwise =
        std::min(0.75 * spread * std::log((1 + quantile) / (1 - quantile)), (1 + quantile) / 2 * largest);
    std::vector<Mode> modes;
    for (int m = 0; m < modes_of_each; ++m) {
      const double part = (m + random.share()) / modes_of_each;
      const double sideways = dimensions == 3 ? 1.3 * std::sqrt(-2 * std::log(1 - part))
                                              : 0.75 * std::log((1 + part) / (1 - part));
      const Vec wave =
          streamwise * along + std::min(spread * sideways, largest) * random.across(along, dimensions);
      modes.push_back({wave, std::sqrt(2.0 * dimensions / mode_count) * random.across(wave, dimensions),
                       2 * pi * random.share()});
    }
    // cos(k·x - ω t) is the sum of these two products.
    for (const double shift : {0.0, pi / 2}) {
      const auto profile = [modes, shift](Vec position) {
        Vec sum;
        for (const Mode& mode : modes)
          sum += std::cos(dot(mode.wave, position) + mode.phase - shift) * mode.amplitude;
        return sum;
      };
      velocity.terms.push_back({profile, [shift, rate = streamwise * norm(stream)](double time) {
                                  return std::cos(rate * time - shift);
                                }});
    }
  }
  return velocity;
}

void add_inlet_turbulence(Plan& plan) {
  const Grid& grid = plan.grid();
  for (Surface& surface : plan.surfaces) {
    if (!surface.turbulence) continue;
    const InletTurbulence& turbulence = *surface.turbulence;
    Velocity& velocity = std::get<Inlet>(surface.condition).velocity;
    if (!velocity.is_constant() || !(norm(surface.facts.mean_velocity) > 0)) {
      throw InputError(fmt::format(
          "Bora cannot combine turbulence at \"{}\" with a mean velocity that is zero or changes with time.",
          surface.name));
    }
    if (turbulence.length < 2 * grid.spacing) {
      throw InputError(
          fmt::format("The grid cannot carry eddies of {:g} m at \"{}\". Make them at least {:g} m, or raise "
                      "the resolution.",
                      turbulence.length, surface.name, 2 * grid.spacing));
    }
    // A velocity that changes is taken as it is, so the ramp goes into it.
    const auto ramp = [pace = plan.pace, step = plan.units.time](double time) {
      return pace.ramp(time / step);
    };
    const auto mean = [steady = velocity](Vec position) { return steady(position, 0); };
    velocity = plan.pace.ramp_steps > 0 ? Velocity(mean, ramp) : Velocity(mean);
    for (const Velocity::Term& term :
         frozen_eddies(turbulence, surface.facts.mean_velocity, grid.spacing, grid.dimensions).terms) {
      velocity.terms.push_back(
          {[mean, intensity = turbulence.intensity, eddies = term.profile](Vec position) {
             return intensity * norm(mean(position)) * eddies(position);
           },
           [ramp, wave = term.amplitude](double time) { return ramp(time) * wave(time); }});
    }
  }
}

}  // namespace bora
