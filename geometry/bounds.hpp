// Boxes in space.
#pragma once

#include <limits>

#include "core/vec.hpp"

namespace bora {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The points from `min` to `max`, both included. Empty at first.
struct Bounds {
  Vec min{infinity, infinity, infinity}, max{-infinity, -infinity, -infinity};

  static constexpr Bounds everywhere() { return {Bounds{}.max, Bounds{}.min}; }

  constexpr bool empty() const { return max.x < min.x || max.y < min.y || max.z < min.z; }
  constexpr Vec size() const { return max - min; }
  constexpr Vec centre() const { return 0.5 * (min + max); }
  constexpr Vec corner(int n) const {
    return {n & 1 ? max.x : min.x, n & 2 ? max.y : min.y, n & 4 ? max.z : min.z};
  }
  constexpr Bounds grown(double by) const { return {min - Vec{by, by, by}, max + Vec{by, by, by}}; }
  constexpr bool contains(Vec point) const { return lower(point, min) == min && upper(point, max) == max; }

  constexpr void add(Vec point) { add(Bounds{point, point}); }
  constexpr void add(const Bounds& other) { *this = {lower(min, other.min), upper(max, other.max)}; }
};

constexpr Bounds intersect(const Bounds& a, const Bounds& b) {
  return {upper(a.min, b.min), lower(a.max, b.max)};
}

}  // namespace bora
