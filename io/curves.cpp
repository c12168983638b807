#include "io/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lattice/output_data.hpp"
#include "solver/averages.hpp"

namespace bora {

double value_at(const Curve& curve, double x) {
  const auto after = std::ranges::lower_bound(curve, x, {}, &CurvePoint::x);
  if (after != curve.end() && after->x == x) return after->y;
  if (after == curve.begin() || after == curve.end()) return std::numeric_limits<double>::quiet_NaN();
  const CurvePoint before = after[-1];
  return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

double peak_of(const Curve& curve) {
  return curve.empty() ? std::numeric_limits<double>::quiet_NaN()
                       : std::ranges::max(curve, {}, &CurvePoint::y).y;
}

Result curve_error(const std::string& name, const std::string& x_name, const Curve& found,
                   const Curve& reference, double scale) {
  std::string table = x_name + ",value,reference\n";
  std::optional<CurvePoint> worst;
  for (const auto [x, y] : found) {
    const double expected = value_at(reference, x), error = (y - expected) / (scale != 0 ? scale : expected);
    if (std::isnan(expected)) continue;
    table += fmt::format("{:.7g},{:.7g},{:.7g}\n", x, y, expected);
    if (!worst || std::abs(error) > std::abs(worst->y)) worst = {x, error};
  }
  if (!worst)
    return {name, std::numeric_limits<double>::quiet_NaN(), name + ": the run was too short to tell"};
  return {name, std::abs(worst->y),
          fmt::format("{}={:+.3f}%, at {}={:.4g}", name, 100 * worst->y, x_name, worst->x), false, table};
}

void Dissipation::observe(Simulation& simulation) {
  if (last_energy_ && simulation.time() < last_energy_->x + interval_) return;
  const CurvePoint now{simulation.time(), simulation.diagnostics().kinetic_energy};
  if (const auto& last = last_energy_)
    curve_.push_back({(last->x + now.x) / 2, (last->y - now.y) / (now.x - last->x)});
  last_energy_ = now;
}

ChannelProfiles channel_profiles(Simulation& simulation) {
  const Averages* averages = simulation.averages();
  if (averages == nullptr || averages->samples() == 0) return {};
  const Plan& plan = simulation.plan();
  const Grid& grid = plan.grid();
  const std::int64_t layers = (grid.cells.y + 1) / 2, size = average_count(grid.dimensions);
  std::vector<double> sums(3 * layers);  // of 1, u and u²
  for (const StoredBlock& block : simulation.subdomain().arena.blocks) {
    for (Box plane = block.owned; plane.min.z < block.owned.max.z; ++plane.min.z) {
      plane.max.z = plane.min.z + 1;
      const std::vector<double> values = averages->get(block, plane);
      for_each_cell(plane, [&](Index cell) {
        const double* own = &values[plane.offset(cell) * size];
        double* sum = &sums[3 * std::min(cell.y, grid.cells.y - 1 - cell.y)];
        sum[0] += 1;
        sum[1] += own[0];
        sum[2] += own[0] * own[0] + own[grid.dimensions + 1];
      });
    }
  }
  plan.machine.communicator.reduce(sums, Reduction::sum);
  ChannelProfiles profiles;
  for (std::int64_t n = 0; n < layers; ++n) {
    const double distance = grid.position({0, n, 0}).y - plan.setup.domain.min.y,
                 mean = sums[3 * n + 1] / sums[3 * n];
    const double variance = std::max(sums[3 * n + 2] / sums[3 * n] - mean * mean, 0.0);
    profiles.mean.push_back({distance, plan.units.velocity() * mean});
    profiles.rms.push_back({distance, plan.units.velocity() * std::sqrt(variance)});
  }
  return profiles;
}

std::vector<double> reversals(Simulation& simulation, double y) {
  const Grid& grid = simulation.plan().grid();
  std::vector<Vec> points;
  for (std::int64_t x = 0; x < grid.cells.x; ++x) points.push_back({grid.position({x, 0, 0}).x, y, 0});
  const std::vector<Sample> samples = simulation.sample(points);
  std::vector<double> places;
  for (std::size_t n = 1; n < points.size(); ++n) {
    const double before = samples[n - 1].velocity.x, after = samples[n].velocity.x;
    if (before * after < 0) places.push_back(points[n - 1].x + grid.spacing * before / (before - after));
  }
  return places;
}

}  // namespace bora
