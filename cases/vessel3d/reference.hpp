// What any steady flow conserves, and what the fork's symmetry and Poiseuille's profile add to that.
#pragma once

#include "io/bora.hpp"

inline bora::Results compare(bora::Simulation& simulation, bool is_fork) {
  const std::vector<bora::OpeningFlow> openings = simulation.readings().openings;
  const double inflow = -openings[0].outflow;
  double outflow = 0;
  for (const bora::OpeningFlow& outlet : std::span(openings).subspan(1)) outflow += outlet.outflow;
  bora::Results results{bora::compared("outflow_over_inflow", outflow / inflow, 1)};
  if (!is_fork) return results;
  const bora::Scales& scales = simulation.plan().setup.scales;
  const bora::Sample middle = simulation.sample(std::array{bora::Vec{2 * scales.length}})[0];
  results.push_back(bora::compared("branch_share", openings[1].outflow / outflow, 0.5));
  results.push_back(bora::compared("trunk_centre_speed", middle.velocity.x, 2 * scales.velocity));
  return results;
}
