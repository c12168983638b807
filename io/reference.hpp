// Compares a flow with published velocities.
#pragma once

#include <string>
#include <vector>

#include "io/run.hpp"

namespace bora {

/// One component of the velocity at points on a line that is parallel to an axis.
struct VelocityProfile {
  struct Value {
    double position;  ///< the coordinate along the line, m
    double velocity;  ///< m/s
  };

  Vec through;        ///< any point of the line
  int along = 0;      ///< the line's axis
  int component = 0;  ///< the velocity's axis
  std::vector<Value> values;
};

/// Collective. The result "relative_l2_error": |u - u_ref| / |u_ref|, over the values of all profiles
/// together.
Result relative_error(Simulation& simulation, const std::string& source,
                      const std::vector<VelocityProfile>& profiles);

/// A result that prints with its reference value, and how far from that it is.
Result compared(const std::string& name, double value, double reference);

}  // namespace bora
