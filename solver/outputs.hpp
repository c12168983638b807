// When a run ends, and what it writes on the way.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "core/vec.hpp"

namespace bora {

/// A run ends when the first of these holds. With none, it ends at steady state.
struct Stop {
  std::optional<std::int64_t> steps{};
  std::optional<double> time{};              ///< s
  std::optional<double> steady_tolerance{};  ///< relative change in velocity over the last tenth of the run
  std::optional<double> wall_time{};         ///< s on the clock, from the first step
};

inline Stop at_time(double seconds) { return {.time = seconds}; }
inline Stop when_steady(double tolerance = 1e-5) { return {.steady_tolerance = tolerance}; }

/// Every output is also written when the run ends.
struct Schedule {
  std::optional<double> period{};  ///< s
};

inline Schedule every(double seconds) { return {seconds}; }

struct FieldOutput {
  Schedule schedule;
};

/// The flow along a line at the end of the run, about one point for each cell.
struct LineOutput {
  std::string name;
  Vec from, to;  ///< m
};

using Output = std::variant<FieldOutput, LineOutput>;

inline Output fields(Schedule schedule = {}) { return FieldOutput{schedule}; }
inline Output line(std::string name, Vec from, Vec to) { return LineOutput{std::move(name), from, to}; }

}  // namespace bora
