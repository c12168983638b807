// Cut links as the boundary kernels see them, in lattice units.
#pragma once

#include <cstdint>

#include "lattice/cell_data.hpp"

namespace bora {

/// docs/method.md gives each rule's formula.
enum class Rule : std::uint8_t { half_way, one_cell, two_cell };

struct Link {
  double fraction = 0.5;
  double wall_speed = 0;  ///< the wall's velocity dotted with the link's direction, before its surface's factor
  std::uint8_t direction = 0;
  std::uint8_t material = 0;
  Rule rule = Rule::half_way;

  /// Whether the sweeps' own bounce-back is all that it needs.
  constexpr bool is_plain() const { return rule == Rule::half_way && wall_speed == 0; }

  /// The cells whose state its rule reads, by their direction from a cell whose cut links are `cut`.
  constexpr DirectionSet reads(DirectionSet cut) const {
    if (rule == Rule::half_way) return 0;
    return 1U << rest_direction | (rule == Rule::two_cell ? 1U << opposite(direction) & ~cut : 0);
  }
};

/// A fluid cell and some of its links.
struct BoundaryCell {
  ListedCell cell;
  DirectionSet cut = 0;  ///< all of them
  std::uint32_t first_link = 0, link_count = 0;
  std::uint32_t correction = 0;  ///< its place among the corrections
};

/// What a rule may read.
struct RuleInput {
  const void* field = nullptr;  ///< the state before the step
  const Link* links = nullptr;
  const double* factors = nullptr;  ///< this step's, by material
};

}  // namespace bora
