// The things that a geometry is made of.
#pragma once

#include <memory>
#include <string>

namespace bora {

/// A closed region of space, or a sheet: a shape, a mesh or a voxel image.
class Region;

enum class Inside { solid, fluid };

struct Body {
  std::string name;
  std::shared_ptr<const Region> region;
  Inside inside = Inside::solid;
};

}  // namespace bora
