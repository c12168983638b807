// Curves that a case measures, and compares with published ones.
#pragma once

#include <string>
#include <vector>

#include "io/run.hpp"

namespace bora {

struct CurvePoint {
  double x = 0, y = 0;
};

/// In rising x.
using Curve = std::vector<CurvePoint>;

/// Linear between its points, and NaN beyond them.
double value_at(const Curve& curve, double x);
/// The largest y; NaN if there is none.
double peak_of(const Curve& curve);

/// The largest difference between two curves, over `scale`, or over the reference's own value if that is 0.
/// Its table has the columns `x_name`, value and reference.
Result curve_error(const std::string& name, const std::string& x_name, const Curve& found,
                   const Curve& reference, double scale = 0);

/// Follows how fast the mean kinetic energy falls, in m²/s³.
class Dissipation {
 public:
  explicit Dissipation(double interval) : interval_(interval) {}

  /// Collective. Adds a point once the interval, in seconds, has passed.
  void observe(Simulation& simulation);
  const Curve& curve() const { return curve_; }

 private:
  double interval_;
  std::optional<CurvePoint> last_energy_;
  Curve curve_;
};

/// Of the velocity along x, against the distance from the nearer wall.
struct ChannelProfiles {
  Curve mean, rms;
};

/// Collective. A run's averages between two walls across y, over both halves and the planes parallel to them.
/// Empty if no sample has been taken.
ChannelProfiles channel_profiles(Simulation& simulation);

/// Collective. The x at which the velocity along x changes sign, in turn, along a line of constant y.
std::vector<double> reversals(Simulation& simulation, double y);

}  // namespace bora
