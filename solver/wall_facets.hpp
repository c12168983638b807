// Cuts walls into flat pieces about the size of a cell.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "solver/plan.hpp"

namespace bora {

struct WallFacet {
  Vec centre;                            ///< m
  Vec normal;                            ///< a unit vector, into the fluid
  double area = 0;                       ///< m², or m in 2D
  std::array<Vec3<float>, 4> corners{};  ///< from the centre, m
  std::uint8_t corner_count = 0;         ///< 2 in 2D
  Material material = no_material;
};

/// Collective, with the same result on every rank. A mesh gives its own triangles, split where they are
/// large; any other wall gives its tangent planes. Only no-slip walls that the fluid touches count, of the
/// bodies and boundaries that `WallShear::on` names.
std::vector<WallFacet> find_wall_facets(const Plan& plan);

/// Visits boxes of cells, each with the places in `facets` of those whose centres lie in it.
void for_each_cluster(const Grid& grid, std::span<const WallFacet> facets,
                      const std::function<void(const Box& box, std::span<const std::size_t> members)>& visit);

}  // namespace bora
