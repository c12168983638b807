// Which surfaces have their forces reported, and what makes those into coefficients.
#pragma once

#include <string>
#include <vector>

#include "geometry/geometry.hpp"

namespace bora {

struct Plan;

/// A body with all of its walls, or one region of it, or faces of the domain.
struct ForceGauge {
  std::string name;
  std::vector<Material> materials;
  double reference_area = 0;  ///< m², or m in 2D
  Vec centre;                 ///< for the torque, m
  Vec drag, lift;             ///< unit vectors
};

/// Collective. The plan has its surfaces, geometry and report.
std::vector<ForceGauge> make_force_gauges(const Plan& plan);

}  // namespace bora
