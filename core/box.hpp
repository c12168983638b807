// Boxes of cells.
#pragma once

#include <cstdint>

#include "core/vec.hpp"

namespace bora {

/// The cells from `min` up to, but not including, `max`. A 2D box spans z = 0 to 1.
struct Box {
  Index min, max;

  friend constexpr bool operator==(const Box&, const Box&) = default;

  constexpr Index size() const { return max - min; }
  constexpr bool empty() const { return max.x <= min.x || max.y <= min.y || max.z <= min.z; }
  constexpr std::int64_t count() const { return empty() ? 0 : size().x * size().y * size().z; }

  constexpr bool contains(Index cell) const {
    return lower(cell, min) == min && cell.x < max.x && cell.y < max.y && cell.z < max.z;
  }

  constexpr Box grown(Index margin) const { return {min - margin, max + margin}; }
  constexpr Box shifted(Index by) const { return {min + by, max + by}; }

  /// A cell's place in an array that covers this box, with x varying fastest.
  constexpr std::int64_t offset(Index cell) const {
    return ((cell.z - min.z) * size().y + cell.y - min.y) * size().x + cell.x - min.x;
  }

  /// The inverse of `offset`.
  constexpr Index cell(std::int64_t offset) const {
    const std::int64_t row = offset / size().x;
    return min + Index{offset % size().x, row % size().y, row / size().y};
  }
};

constexpr Box intersect(const Box& a, const Box& b) { return {upper(a.min, b.min), lower(a.max, b.max)}; }

/// Calls `visit(cell)` for every cell, in the order of `Box::offset`.
template <class Visit>
void for_each_cell(const Box& box, Visit&& visit) {
  for (std::int64_t z = box.min.z; z < box.max.z; ++z) {
    for (std::int64_t y = box.min.y; y < box.max.y; ++y) {
      for (std::int64_t x = box.min.x; x < box.max.x; ++x) visit(Index{x, y, z});
    }
  }
}

}  // namespace bora
