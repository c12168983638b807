// Turns a grid, its faces and its bodies into material numbers and cut links, one box at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/direction.hpp"
#include "core/grid.hpp"
#include "geometry/body.hpp"
#include "geometry/shape.hpp"

namespace bora {

/// 0 is outside the problem, 1 is the fluid, and each surface has one from 2 up.
using Material = std::uint8_t;
inline constexpr Material no_material = 0;
inline constexpr Material fluid_material = 1;

/// The way from a fluid cell to a neighbour, where a surface crosses it.
struct CutLink {
  double fraction = 0.5;  ///< of the link, from the cell to the surface: above 0, and at most 1
  std::uint8_t direction = 0;
  Material material = no_material;  ///< of the surface
  Vec3<float> normal{};             ///< of the surface where the link meets it: a unit vector, into the fluid
};

/// A fluid cell with at least one cut link.
struct WallCell {
  std::int64_t offset = 0;      ///< in the box
  std::int64_t first_link = 0;  ///< its links follow one another, in rising direction
  DirectionSet cut = 0;
};

/// A cell's material and links depend on its global index alone, never on the box. Every link to a cell that
/// is not fluid is cut, and a cut link between two fluid cells is cut from both ends.
struct BlockGeometry {
  Box box;
  std::vector<Material> materials;   ///< one for each cell of the box
  std::vector<WallCell> wall_cells;  ///< in rising offset
  std::vector<CutLink> links;

  std::span<const CutLink> links_of(const WallCell& wall) const {
    return std::span(links).subspan(wall.first_link, std::popcount(wall.cut));
  }
};

/// What closes one face of the domain. Where faces meet, the edge belongs to the higher `precedence`.
struct FaceSurface {
  Material material = no_material;
  int precedence = 0;
};

/// Some of a body's surface: a mesh's part by its name, or whatever lies within a shape.
struct Patch {
  std::variant<std::string, Shape> where;
  Material material = no_material;
};

struct BodySurface {
  Body body;
  Material material = no_material;
  std::vector<Patch> patches{};  ///< where two overlap, the later one holds
};

/// An opening. Where a wall or a face lies under the disc, that much of it takes the disc's material. With
/// fluid on both sides, the disc is a sheet, and `cut_off_beyond_discs` removes the far side.
struct DiscSurface {
  std::string name;
  Disc disc;
  Material material = no_material;
};

struct Scene;

/// A cheap handle. Its const functions may be called from several threads at once.
class Geometry {
 public:
  /// The entries of `faces` for periodic or absent axes are ignored.
  Geometry(const Grid& grid, const std::array<FaceSurface, 6>& faces, std::vector<BodySurface> bodies = {},
           std::vector<DiscSurface> discs = {});
  explicit Geometry(Scene scene);

  const Grid& grid() const;
  /// Whether anything but the faces can cut a link.
  bool has_bodies() const;
  const Scene& scene() const { return *scene_; }

  /// The box may reach past the domain. Past a periodic face lie images of the cells inside; past any other
  /// lies that face's material. Only links along `directions` are looked at.
  BlockGeometry build(const Box& box, DirectionSet directions) const;

  /// The materials alone.
  std::vector<Material> materials(const Box& box) const;

  /// The fluid cells in a box, at less cost than `materials`.
  std::int64_t estimate_fluid(const Box& box) const;

 private:
  std::shared_ptr<const Scene> scene_;
};

}  // namespace bora
