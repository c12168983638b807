// Where a triangle meets the lines of cells that run in one direction. Lengths are in cells.
#pragma once

#include <algorithm>

#include "core/box.hpp"
#include "core/direction.hpp"
#include "geometry/triangle_tree.hpp"

namespace bora {

/// Shears space so that the lines run along z through whole x and y, with their cells at whole z.
class LatticeLines {
 public:
  /// The lines that pass through a box. `direction` is above `rest_direction`.
  LatticeLines(int direction, const Box& box) : step_(step_of(direction)) {
    along_ = step_.z != 0 ? 2 : step_.y != 0 ? 1 : 0;
    const Bounds centres{cast<double>(box.min), cast<double>(box.max) - Vec{1, 1, 1}};
    for (int n = 0; n < 8; ++n) range_.add(sheared(centres.corner(n)));
  }

  /// Calls `visit(x, y, piercing)` for each line that meets the triangle.
  template <class Visit>
  void for_each_piercing(const Corners& triangle, Visit&& visit) const {
    const Corners corners{sheared(triangle[0]), sheared(triangle[1]), sheared(triangle[2])};
    const Bounds shadow = intersect(bounds_of(corners), range_);
    for (auto y = whole_above(shadow.min.y); static_cast<double>(y) <= shadow.max.y; ++y) {
      double left = shadow.min.x, right = shadow.max.x;
      if (right - left > 3) narrow(corners, static_cast<double>(y), left, right);
      for (auto x = whole_above(left); static_cast<double>(x) <= right; ++x) {
        const auto piercing = pierce(corners, static_cast<double>(x), static_cast<double>(y));
        if (piercing) visit(x, y, *piercing);
      }
    }
  }

  /// The cell at a place on a line.
  Index cell(std::int64_t x, std::int64_t y, std::int64_t z) const {
    return z * step_ + (along_ == 2 ? Index{x, y, 0} : along_ == 1 ? Index{y, 0, x} : Index{0, x, y});
  }

 private:
  static std::int64_t whole_above(double value) { return static_cast<std::int64_t>(std::ceil(value)); }

  Vec sheared(Vec point) const {
    const double z = point[along_];
    point -= z * cast<double>(step_);
    return along_ == 2   ? Vec{point.x, point.y, z}
           : along_ == 1 ? Vec{point.z, point.x, z}
                         : Vec{point.y, point.z, z};
  }

  /// Narrows a range of x to a little more than the triangle covers at one y.
  static void narrow(const Corners& corners, double y, double& left, double& right) {
    double low = infinity, high = -infinity;
    for (int n = 0; n < 3; ++n) {
      const Vec p = corners[n], q = corners[(n + 1) % 3];
      if (y < std::min(p.y, q.y) || y > std::max(p.y, q.y)) continue;
      const double x = p.y == q.y ? p.x : p.x + (y - p.y) / (q.y - p.y) * (q.x - p.x);
      low = std::min(low, x);
      high = std::max(high, x);
    }
    left = std::max(left, low - 1e-3);
    right = std::min(right, high + 1e-3);
  }

  Index step_;
  int along_ = 0;
  Bounds range_;
};

}  // namespace bora
