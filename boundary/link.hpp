// Cut links as the boundary kernels see them, in lattice units.
#pragma once

#include <cstdint>

#include "lattice/cell_data.hpp"

namespace bora {

/// docs/boundaries.md gives each rule's formula, and docs/models.md those from `wall_law` on. The last four
/// are a scalar's.
enum class Rule : std::uint8_t {
  half_way,
  one_cell,
  two_cell,
  mirror,
  slip,
  pressure,
  wall_law,
  fixed_value,
  value_by_wall_law,
  fixed_flux,
  carried
};

/// What changes with time reaches the rules as one factor for each step and channel. These two always exist:
/// the first is 1, and the second rises to 1 as the flow starts and then stays there.
inline constexpr std::uint32_t steady_channel = 0, ramp_channel = 1;

/// Aligned, like `BoundaryCell`, for `load_whole`.
struct alignas(16) Link {
  static constexpr int normal_unit = 1 << 14;  ///< a power of two, so that no kernel divides by it

  double fraction = 0.5;
  /// The wall's velocity dotted with the link's direction, before its channel's factor. A pressure opening's
  /// density less one is the factor itself. A scalar's rule has its value or its flux here.
  double wall_speed = 0;
  std::uint32_t channel = steady_channel;
  Vec3<std::int16_t> packed_normal{};
  std::uint8_t direction = 0;
  /// Of a mirror: the direction's part along the face. Of a wall that slips: towards the open fluid.
  std::uint8_t along = rest_direction;
  bool is_odd = false;           ///< whether a mirror changes the sign
  std::uint8_t stiffness = 100;  ///< of the two-cell rule: the most that κq(1 + q) may be, in percent
  Rule rule = Rule::half_way;

  constexpr bool takes_two_cells() const { return rule == Rule::two_cell || rule == Rule::slip; }
  constexpr bool is_scalar() const { return rule >= Rule::fixed_value; }

  /// Into the fluid.
  template <class Real>
  constexpr Vec3<Real> normal() const {
    return cast<Real>(packed_normal) / Real(normal_unit);
  }

  /// The cells whose state its rule reads, by their direction from a cell whose cut links are `cut`.
  constexpr DirectionSet reads(DirectionSet cut) const {
    constexpr DirectionSet own = 1U << rest_direction;
    if (rule == Rule::half_way || rule == Rule::fixed_flux) return 0;
    if (rule == Rule::mirror || rule == Rule::wall_law) return own | 1U << along;
    if (!takes_two_cells() && rule != Rule::pressure) return own;
    return own | 1U << along | (1U << opposite(direction) & ~cut);
  }
};

/// A fluid cell and those of its links that need more than the sweeps' bounce-back. Half-way links may repeat
/// a direction, and then their velocities add up.
struct alignas(16) BoundaryCell {
  ListedCell cell;
  DirectionSet cut = 0;  ///< all of its cut links
  std::uint32_t first_link = 0;
  std::uint32_t correction = 0;  ///< its place among the corrections
  std::uint16_t link_count = 0;
  bool has_pressure = false;  ///< whether any link has that rule
  bool has_wall_law = false;
};

/// What a rule may read.
struct RuleInput {
  const void* field = nullptr;  ///< the state before the step
  const Link* links = nullptr;
  const double* factors = nullptr;  ///< this step's, by channel
};

/// A cell beside a surface that is measured.
struct MeasuredCell {
  BoundaryCell boundary;
  DirectionSet measured = 0;  ///< its links to that surface
};

/// Sums over the links of one surface.
struct Load {
  Vec force, torque;  ///< on the surface; the torque is about cell (0, 0, 0)
  double outflow = 0;
  /// Of an opening: its area, and the integral over it of the density less one.
  double area = 0, excess = 0;
  double heat = 0, heated_area = 0;  ///< the scalar that enters the fluid, and through how much

  BORA_PORTABLE void operator+=(const Load& other) {
    force += other.force;
    torque += other.torque;
    outflow += other.outflow;
    area += other.area;
    excess += other.excess;
    heat += other.heat;
    heated_area += other.heated_area;
  }
};

struct LoadInput {
  RuleInput rules;
  const MeasuredCell* cells = nullptr;
  double zero_excess = 0;  ///< the density less one at which the gauge pressure is zero
  /// Each cell's outflow is rounded to a multiple of this power of two. The sum is then exact, and the same
  /// in any order, so that outlets which it steers behave alike on any number of ranks.
  double quantum = 1;
};

/// A point of a wall, whose stress is a weighted sum of some cells'.
struct ShearPoint {
  Vec normal;
  std::int64_t first_term = 0, end_term = 0;
  Vec3<std::int32_t> site;  ///< one of those cells, in the global grid
};

struct ShearTerm {
  std::int64_t cell = 0;  ///< in the arena
  double weight = 0;
};

}  // namespace bora
