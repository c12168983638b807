// The flow along a line, as CSV.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/files.hpp"
#include "io/writer.hpp"

namespace bora {
namespace {

void require_inside(Vec point, const std::string& name, const Plan& plan) {
  const Domain& domain = plan.setup.domain;
  const double slack = 0.5 * plan.grid().spacing;  // as far as the grid may move `max`
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (point[axis] >= domain.min[axis] - slack && point[axis] <= domain.max[axis] + slack) continue;
    throw InputError(fmt::format(
        "The line \"{0}\" has an end at {1} = {2:g} m, but the domain spans {1} = {3:g} to {4:g} m.", name,
        "xyz"[axis], point[axis], domain.min[axis], domain.max[axis]));
  }
}

class LineWriter : public Writer {
 public:
  LineWriter(LineOutput line, const Plan& plan) : Writer("line_" + file_name_for(line.name) + ".csv", {}) {
    require_inside(line.from, line.name, plan);
    require_inside(line.to, line.name, plan);
    if (plan.grid().dimensions == 2) line.from.z = line.to.z = 0;
    const Vec span = line.to - line.from;
    const double intervals = std::max(1.0, std::round(norm(span) / plan.grid().spacing));
    for (int n = 0; n < intervals; ++n) points_.push_back(line.from + n * span / intervals);
    points_.push_back(line.to);
  }

  void write(Simulation& simulation, OutputFolder& folder) override {
    const std::vector<Sample> samples = simulation.sample(points_);
    std::string text = "distance,x,y,z,velocity_x,velocity_y,velocity_z,pressure\n";
    for (std::size_t n = 0; n < points_.size(); ++n) {
      const Vec point = points_[n], velocity = samples[n].velocity;
      text += fmt::format("{},{},{},{},{},{},{},{}\n", norm(point - points_[0]), point.x, point.y, point.z,
                          velocity.x, velocity.y, velocity.z, samples[n].pressure);
    }
    folder.publish(file_name(), text);
  }

 private:
  std::vector<Vec> points_;
};

}  // namespace

std::unique_ptr<Writer> make_writer(const LineOutput& output, const std::string&, const Plan& plan) {
  return std::make_unique<LineWriter>(output, plan);
}

}  // namespace bora
