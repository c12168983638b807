// The 27 steps from a cell to its neighbours and itself. Every stencil is a subset, with the same numbers.
#pragma once

#include <cstdint>

#include "core/vec.hpp"

namespace bora {

inline constexpr int direction_count = 27;
inline constexpr int rest_direction = 13;

/// Bit i stands for direction i.
using DirectionSet = std::uint32_t;

/// One component of a direction: -1, 0 or 1.
constexpr int component(int direction, int axis) {
  return (axis == 0 ? direction : axis == 1 ? direction / 3 : direction / 9) % 3 - 1;
}

constexpr Index step_of(int direction) {
  return {component(direction, 0), component(direction, 1), component(direction, 2)};
}

constexpr int direction_of(int x, int y, int z) { return rest_direction + x + 3 * y + 9 * z; }
constexpr int opposite(int direction) { return direction_count - 1 - direction; }

}  // namespace bora
