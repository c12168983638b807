#include "io/reference.hpp"

#include <fmt/format.h>

#include <cmath>

namespace bora {

Result relative_error(Simulation& simulation, const std::string& source,
                      const std::vector<VelocityProfile>& profiles) {
  double difference = 0, size = 0;
  std::string table = "position,value,reference\n";
  for (const VelocityProfile& profile : profiles) {
    std::vector<Vec> points(profile.values.size(), profile.through);
    for (std::size_t n = 0; n < points.size(); ++n) points[n][profile.along] = profile.values[n].position;
    const std::vector<Sample> samples = simulation.sample(points);
    for (std::size_t n = 0; n < points.size(); ++n) {
      const auto [position, expected] = profile.values[n];
      const double found = samples[n].velocity[profile.component];
      difference += std::pow(found - expected, 2);
      size += std::pow(expected, 2);
      table += fmt::format("{:.7g},{:.7g},{:.7g}\n", position, found, expected);
    }
  }
  const double error = std::sqrt(difference / size);
  return {"relative_l2_error", error,
          fmt::format("Relative L2 error against {}: {:.3f}%", source, 100 * error), false, table};
}

Result compared(const std::string& name, double value, double reference) {
  return {name, value,
          fmt::format("{}={:.6g}; reference={:.6g}; error={:+.3f}%", name, value, reference,
                      100 * (value / reference - 1))};
}

}  // namespace bora
