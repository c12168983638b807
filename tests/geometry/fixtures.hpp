// Grids, meshes and checks that the geometry's tests share.
#pragma once

#include <numbers>

#include "core/error.hpp"
#include "geometry/mesh.hpp"
#include "geometry/scene.hpp"
#include "geometry/survey.hpp"
#include "tests/catch.hpp"

namespace bora::test {

inline constexpr double pi = std::numbers::pi;
inline constexpr DirectionSet all_directions = ~0u;
inline constexpr Material wall = 2, body = 10, patch = 11, other_patch = 12;
inline constexpr std::array<FaceSurface, 6> walls{{{wall}, {wall}, {wall}, {wall}, {wall}, {wall}}};

/// Cells of side one that fill the space from zero to `cells`. One cell along z makes it 2D.
inline Grid unit_grid(Index cells, std::array<bool, 3> periodic = {}) {
  return {cells.z == 1 ? 2 : 3, cells, {0.5, 0.5, cells.z == 1 ? 0 : 0.5}, 1, periodic};
}

inline Geometry with_body(const Grid& grid, std::shared_ptr<const Region> region,
                          Inside inside = Inside::solid) {
  return {grid, walls, {{{"thing", std::move(region), inside}, body}}};
}

inline GeometryReport report_on(const Geometry& geometry) {
  return survey(geometry, all_directions, Communicator::self());
}

/// What a cell holds, in a form that can be compared.
struct CellFacts {
  Material material = no_material;
  std::map<int, std::pair<double, Material>> links;
  bool operator==(const CellFacts&) const = default;
};

/// Calls `visit(cell, link)` for each cut link.
template <class Visit>
void for_each_link(const BlockGeometry& block, Visit&& visit) {
  for (const WallCell& cell : block.wall_cells) {
    for (const CutLink& link : block.links_of(cell)) visit(block.box.cell(cell.offset), link);
  }
}

inline std::vector<CellFacts> facts_of(const BlockGeometry& block) {
  std::vector<CellFacts> facts;
  for (Material material : block.materials) facts.push_back({material, {}});
  for_each_link(block, [&](Index cell, const CutLink& link) {
    facts[block.box.offset(cell)].links[link.direction] = {link.fraction, link.material};
  });
  return facts;
}

inline Vec crossing_of(const Grid& grid, Index cell, const CutLink& link) {
  return grid.position(cell) + grid.spacing * link.fraction * cast<double>(step_of(link.direction));
}

/// How many cells differ in their material or links, with fractions compared to a tolerance.
inline int differences(const Geometry& a, const Geometry& b, double tolerance = 1e-6) {
  const auto left = facts_of(a.build(a.grid().box(), all_directions));
  const auto right = facts_of(b.build(b.grid().box(), all_directions));
  const auto alike = [&](const auto& p, const auto& q) {
    return p.first == q.first && p.second.second == q.second.second &&
           std::abs(p.second.first - q.second.first) <= tolerance;
  };
  int count = 0;
  for (std::size_t n = 0; n < left.size(); ++n) {
    if (left[n].material == right[n].material && std::ranges::equal(left[n].links, right[n].links, alike))
      continue;
    const Index cell = a.grid().box().cell(static_cast<std::int64_t>(n));
    if (++count > 3) continue;
    UNSCOPED_INFO("cell " << cell.x << ' ' << cell.y << ' ' << cell.z << ": " << +left[n].material << ' '
                          << +right[n].material);
    for (int d = 0; d < direction_count; ++d) {
      const auto fraction = [d](const CellFacts& facts) {
        return facts.links.contains(d) ? facts.links.at(d).first : -1;
      };
      if (std::abs(fraction(left[n]) - fraction(right[n])) > tolerance)
        UNSCOPED_INFO("direction " << d << ": " << fraction(left[n]) << ' ' << fraction(right[n]));
    }
  }
  return count;
}

/// Adds the quadrilaterals of a surface `at(i, j)`, as loose triangles.
template <class At>
void add_surface(Soup& soup, int rows, int columns, At&& at) {
  for_each_cell({{}, {rows, columns, 1}}, [&](Index n) {
    const auto first = static_cast<std::int32_t>(soup.vertices.size());
    const auto i = static_cast<double>(n.x), j = static_cast<double>(n.y);
    soup.vertices.insert(soup.vertices.end(), {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    soup.triangles.insert(soup.triangles.end(),
                          {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  });
}

/// Faces come in the order xmin, xmax, ymin and so on. `fine_face` has more triangles, so T-junctions.
inline Soup box_soup(Vec min, Vec max, Soup soup = {}, int fine_face = -1) {
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, u = (axis + 2 - face % 2) % 3, v = 3 - axis - u,
              cuts = face == fine_face ? 4 : 1;
    add_surface(soup, cuts, cuts, [&](double i, double j) {
      Vec point = face % 2 == 0 ? min : max;
      point[u] = std::lerp(min[u], max[u], i / cuts);
      point[v] = std::lerp(min[v], max[v], j / cuts);
      return point;
    });
  }
  return soup;
}

inline Soup sphere_soup(Vec centre, double radius, int rings, Soup soup = {}) {
  add_surface(soup, rings, 2 * rings, [&](double i, double j) {
    const double polar = pi * i / rings, around = pi * std::fmod(j, 2 * rings) / rings;
    const double across = i == rings ? 0 : std::sin(polar);
    return centre + radius * Vec{across * std::cos(around), across * std::sin(around), std::cos(polar)};
  });
  return soup;
}

/// Along z from the origin, with 48 sides.
inline Soup pipe_soup(double radius, double length, bool capped) {
  constexpr int sides = 48;
  Soup soup;
  add_surface(soup, sides, capped ? 3 : 1, [&](double i, double j) {
    const double around = 2 * pi * std::fmod(i, sides) / sides, r = capped && (j == 0 || j == 3) ? 0 : radius;
    return Vec{r * std::cos(around), r * std::sin(around), j < (capped ? 2 : 1) ? 0 : length};
  });
  return soup;
}

}  // namespace bora::test
