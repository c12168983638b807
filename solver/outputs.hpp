// When a run ends, and what it writes on the way.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/quantity.hpp"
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

/// At most one of the two is set. Every output is also written when the run ends.
struct Schedule {
  std::optional<double> period{};  ///< s
  std::optional<std::int64_t> steps{};

  bool repeats() const { return period || steps; }
};

inline Schedule every(double seconds) { return {.period = seconds}; }
inline Schedule every_steps(std::int64_t steps) { return {.steps = steps}; }

/// The plane of nodes that lies nearest to a position along an axis.
struct Slice {
  int axis = 2;
  double position = 0;  ///< m
};

/// The nodes that an output shows. By default, all of them.
struct View {
  std::optional<std::array<Vec, 2>> box{};  ///< its lowest and highest corners, m
  std::optional<Slice> slice{};
  std::int64_t stride = 1;
};

/// `xml` is a file for each piece. `hdf` is VTKHDF: one file for each instant, however many ranks write.
enum class FieldFormat { xml, hdf };

/// A series for ParaView. The one without a name is the run's main series.
struct FieldOutput {
  Schedule schedule{};
  std::string name{};
  std::vector<Quantity> quantities{};  ///< if empty: velocity, pressure, and the averages if there are any
  View view{};
  FieldFormat format = FieldFormat::xml;
};

/// The flow along a line, about one point for each cell.
struct LineOutput {
  std::string name;
  Vec from, to;  ///< m
  Schedule schedule{};
};

/// The history of the flow at some points.
struct ProbeOutput {
  std::string name;
  std::vector<Vec> points;  ///< m
  Schedule schedule = every_steps(10);
};

/// The surfaces on which the Q-criterion has one value, with the velocity on them. In 2D they are lines.
struct SurfaceOutput {
  std::optional<double> level{};  ///< 1/s²; the square of the scales' velocity over their length if empty
  Schedule schedule{};
  View view{};
};

/// A PNG picture of one quantity on a plane. A quantity with several components shows its magnitude, but
/// vorticity shows its component across the plane.
struct PictureOutput {
  Quantity quantity = Quantity::velocity;
  Schedule schedule{};
  View view{};                                   ///< in 3D, the middle along z unless it has a slice
  std::optional<std::array<double, 2>> range{};  ///< of the colour bar; fitted to each picture if empty
};

/// Keeps running means and Reynolds stresses, which the other outputs can then show.
struct Averaging {
  double start = 0;         ///< s
  std::int64_t steps = 32;  ///< between samples

  friend bool operator==(const Averaging&, const Averaging&) = default;
};

using Output = std::variant<FieldOutput, LineOutput, ProbeOutput, SurfaceOutput, PictureOutput, Averaging>;

inline Output fields(Schedule schedule = {}) { return FieldOutput{schedule}; }
inline Output line(std::string name, Vec from, Vec to, Schedule schedule = {}) {
  return LineOutput{std::move(name), from, to, schedule};
}

/// The first output of a kind, or null.
template <class Kind>
const Kind* find_output(const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    if (const auto* found = std::get_if<Kind>(&output)) return found;
  }
  return nullptr;
}

}  // namespace bora
