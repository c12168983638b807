// How a flow starts, and how often it is measured.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bora {

struct Plan;

struct Pace {
  double length = 1;               ///< how far sound travels through the fluid, in cells
  Vec free_stream;                 ///< that the fluid starts with, m/s
  std::int64_t ramp_steps = 0;     ///< over which constant inlets, pressures and walls start up
  int coupling_steps = 0;          ///< between updates of the outlets' pressures; 0 with no such outlet
  std::int64_t history_steps = 0;  ///< between rows of the histories; 0 with nothing to measure

  /// Rises smoothly from 0 to 1.
  double ramp(double step) const;
  /// The most steps that the device is handed at once, which is at most `limit`.
  int batch_steps(int limit) const;
};

/// The plan has its surfaces, report, units and force gauges. Adds a line to `notes` on how the flow starts.
Pace choose_pace(const Plan& plan, std::vector<std::string>& notes);

}  // namespace bora
