// Finds the triangles in a part of space, and where lines pierce them.
#pragma once

#include <optional>

#include "geometry/mesh.hpp"

namespace bora {

/// A bounding-volume hierarchy, split at medians.
class TriangleTree {
 public:
  TriangleTree() = default;
  TriangleTree(std::span<const Vec> vertices, std::span<const Triangle> triangles);

  /// Calls `visit(triangle)`, until it returns true, for the triangles in leaves whose bounds pass `test`.
  template <class Test, class Visit>
  bool find(const Test& test, const Visit& visit) const {
    return find(test, visit, 0, order_);
  }

  template <class Visit>
  bool find_in(const Bounds& bounds, const Visit& visit) const {
    return find([&](const Bounds& node) { return !intersect(node, bounds).empty(); }, visit);
  }

 private:
  static constexpr std::size_t leaf_size = 8;

  template <class Test, class Visit>
  bool find(const Test& test, const Visit& visit, std::size_t node,
            std::span<const std::int32_t> held) const {
    if (!test(nodes_[node])) return false;
    if (held.size() > leaf_size) {
      return find(test, visit, 2 * node + 1, held.first(held.size() / 2)) ||
             find(test, visit, 2 * node + 2, held.subspan(held.size() / 2));
    }
    for (std::int32_t triangle : held) {
      if (visit(triangle)) return true;
    }
    return false;
  }

  std::vector<Bounds> nodes_;  ///< the children of n are 2n + 1 and 2n + 2
  std::vector<std::int32_t> order_;
};

using Corners = std::array<Vec, 3>;

inline Corners corners_of(std::span<const Vec> vertices, const Triangle& triangle) {
  return {vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]};
}

inline Bounds bounds_of(const Corners& c) {
  return {lower(c[0], lower(c[1], c[2])), upper(c[0], upper(c[1], c[2]))};
}

/// Along the normal, and as long as the area.
inline Vec area_vector(const Corners& c) { return 0.5 * cross(c[1] - c[0], c[2] - c[0]); }

/// Where a line along z meets a triangle, edges included.
struct Piercing {
  double z = 0;
  int facing = 0;  ///< the sign of the normal's z
  /// Bit 0 if the line would still meet it when moved by (ε, ε²), and bit 1 when moved the other way. Each of
  /// those lines misses every edge (Edelsbrunner and Mücke's simulation of simplicity).
  int sides = 0;
};

inline constexpr int both_sides = 3;

inline std::optional<Piercing> pierce(const Corners& corners, double x, double y) {
  std::array<double, 3> weights{};
  for (int n = 0; n < 3; ++n) {
    const Vec p = corners[(n + 1) % 3] - Vec{x, y}, q = corners[(n + 2) % 3] - Vec{x, y};
    const double left = p.x * q.y, right = p.y * q.x;
    // Rounding can hide a sign but never flips one, and the products' errors then give it exactly.
    weights[n] = left != right ? left - right : std::fma(p.x, q.y, -left) - std::fma(p.y, q.x, -right);
  }
  const bool up = weights[0] > 0 || weights[1] > 0 || weights[2] > 0;
  if (up == (weights[0] < 0 || weights[1] < 0 || weights[2] < 0)) return {};

  const double rise = weights[1] * (corners[1].z - corners[0].z) + weights[2] * (corners[2].z - corners[0].z);
  Piercing piercing{corners[0].z + rise / (weights[0] + weights[1] + weights[2]), up ? 1 : -1, both_sides};
  for (int n = 0; n < 3; ++n) {
    if (weights[n] != 0) continue;
    const Vec edge = corners[(n + 2) % 3] - corners[(n + 1) % 3];
    piercing.sides &= (edge.y != 0 ? edge.y < 0 : edge.x > 0) == up ? 1 : 2;
  }
  return piercing;
}

/// What a triangle adds to the winding number at a point, counted along a ray from below.
inline int winding_from(const Corners& corners, Vec point) {
  const auto piercing = pierce(corners, point.x, point.y);
  return piercing && (piercing->sides & 1) && piercing->z < point.z ? -piercing->facing : 0;
}

}  // namespace bora
