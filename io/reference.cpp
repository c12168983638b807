#include "io/reference.hpp"

#include <fmt/format.h>

#include <cmath>

namespace bora {

Result relative_error(Simulation& simulation, const std::string& source,
                      const std::vector<VelocityProfile>& profiles) {
  double difference = 0, size = 0;
  for (const VelocityProfile& profile : profiles) {
    std::vector<Vec> points(profile.values.size(), profile.through);
    for (std::size_t n = 0; n < points.size(); ++n) points[n][profile.along] = profile.values[n].position;
    const std::vector<Sample> samples = simulation.sample(points);
    for (std::size_t n = 0; n < points.size(); ++n) {
      difference += std::pow(samples[n].velocity[profile.component] - profile.values[n].velocity, 2);
      size += std::pow(profile.values[n].velocity, 2);
    }
  }
  const double error = std::sqrt(difference / size);
  return {"relative_l2_error", error,
          fmt::format("Relative L2 error against {}: {:.3f}%", source, 100 * error)};
}

Result compared(const std::string& name, double value, double reference) {
  return {name, value,
          fmt::format("{}={:.6g}; reference={:.6g}; error={:+.3f}%", name, value, reference,
                      100 * (value / reference - 1))};
}

}  // namespace bora
