// What is measured on bodies and openings, in SI units. In 2D it is for each metre of depth.
#pragma once

#include <span>
#include <vector>

#include "solver/plan.hpp"
#include "solver/records.hpp"

namespace bora {

/// From the fluid on a surface, at gauge pressure.
struct Force {
  Vec force;   ///< N
  Vec torque;  ///< about the gauge's centre, N m
  double cd = 0, cl = 0;
};

struct OpeningFlow {
  double outflow = 0;   ///< the mass flow out of the domain over the fluid's density, m³/s
  double pressure = 0;  ///< the mean over its area, gauge, Pa
};

struct Readings {
  double time = 0;                    ///< s
  std::vector<Force> forces;          ///< in the order of `Plan::force_gauges`
  std::vector<OpeningFlow> openings;  ///< in the order of `Plan::openings`
};

void record_history(Recorder& recorder, const Plan& plan, std::vector<Readings>& history);

/// Means over a window of time.
struct MeanReadings : Readings {
  double from = 0;  ///< s; the window ends at `time`
};

/// By the trapezoidal rule, from `from` to the last row. There must be a row.
MeanReadings mean_since(std::span<const Readings> history, double from);

/// The last whole cycle of a history, between two times at which the lift rises through its mean.
struct Cycle {
  double period = 0;  ///< s; 0 if the lift does not oscillate
  double strouhal = 0;
  double peak_cd = 0, peak_cl = 0;
};

Cycle last_cycle(std::span<const Readings> history, std::size_t gauge, const Scales& scales);

}  // namespace bora
