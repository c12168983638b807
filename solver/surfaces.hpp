// Gives each boundary of a set-up a material number, and each cut link its rule.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "boundary/link.hpp"
#include "core/units.hpp"
#include "geometry/geometry.hpp"
#include "solver/setup.hpp"

namespace bora {

/// A boundary with its material number.
struct Surface {
  Material material = no_material;
  std::string name;
  Condition condition;
};

struct Surfaces {
  std::vector<Surface> list;  ///< material n is `list[n - 2]`
  std::array<FaceSurface, 6> faces{};
  std::vector<BodySurface> bodies;
};

/// Throws `InputError` if the boundaries contradict each other or the domain.
Surfaces assign_surfaces(const Setup& setup, const Grid& grid);

bool has_velocity(const Surface& surface);

/// The velocity of a surface at a point of it, m/s.
Vec surface_velocity(const Surface& surface, Vec position);

/// Where a cut link of a global cell meets its surface, m.
Vec crossing_of(const Grid& grid, Index cell, const CutLink& cut);

Link make_link(const Surface& surface, const Grid& grid, const Units& units, Index cell, const CutLink& cut);

/// One line on the wall rules in use, or nothing where there are no walls.
std::vector<std::string> describe_rules(const Surfaces& surfaces, const Grid& grid);

}  // namespace bora
