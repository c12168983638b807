// The things that a geometry is made of.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/vec.hpp"

namespace bora {

/// A closed region of space, or a sheet: a shape, a mesh or a voxel image.
class Region;

enum class Inside { solid, fluid };

/// In 2D, a line segment of twice the radius.
struct Disc {
  Vec centre;         ///< m
  Vec normal;         ///< out of the fluid; of any length
  double radius = 0;  ///< m
};

struct Body {
  std::string name;
  std::shared_ptr<const Region> region;
  Inside inside = Inside::solid;
  std::optional<double> reference_area{};  ///< for Cd and Cl, m² (m in 2D); by default the frontal area
};

}  // namespace bora
