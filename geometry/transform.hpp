// Moves, turns and scales shapes and meshes.
#pragma once

#include <array>

#include "core/vec.hpp"

namespace bora {

/// Takes a point p to `scale * (p.x * axes[0] + p.y * axes[1] + p.z * axes[2]) + shift`.
struct Transform {
  std::array<Vec, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< orthonormal and right-handed
  double scale = 1;
  Vec shift{};

  Vec apply(Vec p) const { return scale * (p.x * axes[0] + p.y * axes[1] + p.z * axes[2]) + shift; }
  Vec undo(Vec p) const {
    p = (p - shift) / scale;
    return {dot(p, axes[0]), dot(p, axes[1]), dot(p, axes[2])};
  }
};

/// A unit vector at right angles to a unit vector, in the plane z = 0 if that one is.
inline Vec perpendicular(Vec direction) {
  const Vec across = cross(std::abs(direction.z) < 0.9 ? Vec{0, 0, 1} : Vec{0, 1, 0}, direction);
  return across / norm(across);
}

Transform translation(Vec by);
Transform rotation(double degrees, Vec axis, Vec centre);
Transform scaling(double factor, Vec centre);

/// Gives moved copies of anything with a `transformed` function.
template <class Self>
class Movable {
 public:
  Self translated(Vec by) const { return self().transformed(translation(by)); }
  /// Anticlockwise, seen from where `axis` points.
  Self rotated(double degrees, Vec axis = {0, 0, 1}, Vec centre = {}) const {
    return self().transformed(rotation(degrees, axis, centre));
  }
  Self scaled(double factor, Vec centre = {}) const { return self().transformed(scaling(factor, centre)); }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace bora
