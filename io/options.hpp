// The options that every run takes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/command_line.hpp"
#include "solver/plan.hpp"

namespace bora {

struct MachineOptions {
  DeviceChoice device = DeviceChoice::automatic;
  HaloChoice halo = HaloChoice::automatic;

  void add_to(CommandLine& command_line);
};

struct RunOptions {
  MachineOptions machine;
  Execution execution;
  std::string output;  ///< the folder
  bool fields = true;
  bool overwrite = false;
  bool profile = false;

  // These override the set-up, unless they are empty or automatic.
  std::optional<std::int64_t> steps;
  std::optional<double> end_time;      ///< s
  std::optional<double> fields_every;  ///< s
  Lattice lattice = Lattice::automatic;
  WallRule wall_rule = WallRule::automatic;
  std::optional<double> lattice_velocity;

  void add_to(CommandLine& command_line);
  /// The set-up with the overrides. It has exactly one `FieldOutput`, or none if `fields` is off.
  Setup applied_to(Setup setup) const;
};

}  // namespace bora
