// Takes a set-up from its plan to its last file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "io/timeline.hpp"

namespace bora {

/// A figure that a case works out for itself.
struct Result {
  std::string name;  ///< its key under "results" in summary.json
  double value = 0;
  std::string text{};      ///< the line to print; "name=value" if empty
  bool top_level = false;  ///< whether its key is at the root of summary.json instead
  std::string table{};     ///< the data behind it, for <name>.csv
};

using Results = std::vector<Result>;

/// A case's own code. Every rank calls it, so it may use the simulation's collective functions.
struct Hooks {
  /// Called before the first step and after each batch of steps. `done` rises from 0 to 1; in a run to steady
  /// state it is an estimate.
  using Observer = std::function<void(Simulation& simulation, double done)>;
  /// Called after the last step.
  using Measurement = std::function<Results(Simulation& simulation)>;

  Observer observer{};
  Measurement measurement{};
  Settler settler{};
};

/// Collective over all ranks. Every check that can refuse the run comes before any earlier result is moved.
/// If a signal or the wall time stops it, it throws an `Error` with the status `stopped_early`.
void run_case(const std::string& name, Setup setup, RunOptions options, const Hooks& hooks = {});

}  // namespace bora
