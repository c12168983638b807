// Brings the creeping flow through a porous sample to its steady state in few steps, and tells when it is
// there.
#pragma once

#include <cstdint>
#include <vector>

#include "io/timeline.hpp"

namespace bora {

/// Collective. Darcy's k = ν U / a in m², for the body force a and the mean velocity U over pores and solid.
double permeability_of(Simulation& simulation, int axis);

/// Left alone, an open sample takes long to come up to speed, and a tight one to spread its pressure. So the
/// state jumps ahead now and then. The jumps vanish in the steady state, which they leave as it is.
class PermeabilitySettler {
 public:
  /// `pore_size` is the pores' volume over their walls' area, in cells.
  PermeabilitySettler(int axis, double pore_size, double tolerance)
      : axis_(axis), pore_size_(pore_size), tolerance_(tolerance) {}

  Settling operator()(Simulation& simulation);
  const Settling& last() const { return last_; }

 private:
  /// In lattice units, with velocities over the acceleration.
  struct Reading {
    std::int64_t step = 0;
    double speed = 0, energy = 0;  ///< the means of u along the axis, and of |u|²/2
  };

  Reading read(Simulation& simulation) const;
  double recent_change() const;
  /// Each returns the steps to the next jump.
  std::int64_t start(Simulation& simulation);
  std::int64_t jump(Simulation& simulation);
  std::int64_t jump_velocity(Simulation& simulation, double momentum);
  std::int64_t jump_pressure(Simulation& simulation, double slowest_rate);

  int axis_;
  double pore_size_, tolerance_;
  Settling last_;
  std::vector<Reading> readings_;  ///< before each jump
  Reading after_jump_;
  bool is_thick_ = false;
  std::int64_t interval_ = 0, pressure_interval_ = 0;
  int pressure_jumps_ = 0;
  double first_pressure_change_ = 0, least_pressure_change_ = 0;  ///< since the jumps last started afresh
};

}  // namespace bora
