#include "geometry/geometry.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/error.hpp"
#include "geometry/parallel.hpp"
#include "geometry/tile.hpp"

namespace bora {
namespace {

std::vector<Piece> tiles_of(const Grid& grid, const Box& box) {
  return cut_into_pieces(grid, box, grid.dimensions == 3 ? 40 : 128);
}

/// The directions that the grid has, each with its opposite.
DirectionSet usable(const Grid& grid, DirectionSet directions) {
  DirectionSet result = 0;
  for (int d = 0; d < direction_count; ++d) {
    const bool exists = d != rest_direction && (grid.dimensions == 3 || component(d, 2) == 0);
    if (exists && (directions >> d & 1)) result |= 1u << d | 1u << opposite(d);
  }
  return result;
}

/// Joins the tiles' wall cells and links in the order of their offsets. Tiles come with x varying fastest.
void merge(std::vector<BlockGeometry>& tiles, BlockGeometry& result) {
  const std::int64_t length = result.box.size().x;
  std::vector<std::int64_t> cells(result.box.count() / length + 1), links(cells.size());
  for (const BlockGeometry& tile : tiles) {
    for (const WallCell& wall : tile.wall_cells) {
      ++cells[wall.offset / length + 1];
      links[wall.offset / length + 1] += std::popcount(wall.cut);
    }
  }
  std::partial_sum(cells.begin(), cells.end(), cells.begin());
  std::partial_sum(links.begin(), links.end(), links.begin());
  result.wall_cells.resize(cells.back());
  result.links.resize(links.back());
  for (BlockGeometry& tile : tiles) {
    for (const WallCell& wall : tile.wall_cells) {
      const std::int64_t row = wall.offset / length;
      result.wall_cells[cells[row]++] = {wall.offset, links[row], wall.cut};
      std::copy_n(&tile.links[wall.first_link], std::popcount(wall.cut), &result.links[links[row]]);
      links[row] += std::popcount(wall.cut);
    }
    tile = {};
  }
}

}  // namespace

Geometry::Geometry(const Grid& grid, const std::array<FaceSurface, 6>& faces,
                   std::vector<BodySurface> bodies) {
  Scene scene{grid, faces, std::move(bodies), {}};
  for (const BodySurface& surface : scene.bodies) {
    const Body& body = surface.body;
    if (!body.region) throw InputError("The body \"" + body.name + "\" has no shape, mesh or image.");
    scene.rasters.push_back(body.region->on(grid, body.inside));
  }
  scene_ = std::make_shared<Scene>(std::move(scene));
}

const Grid& Geometry::grid() const { return scene_->grid; }
bool Geometry::has_bodies() const { return !scene_->bodies.empty(); }

BlockGeometry Geometry::build(const Box& box, DirectionSet directions) const {
  directions = usable(grid(), directions);
  BlockGeometry result{box, std::vector<Material>(box.count(), fluid_material), {}, {}};
  const std::vector<Piece> pieces = tiles_of(grid(), box);
  std::vector<BlockGeometry> found(pieces.size(), {box, {}, {}, {}});
  parallel_for(std::ssize(pieces), [&](std::int64_t n) {
    const Box& part = pieces[n].box;
    const bool linked = directions != 0 && scene_->face_beyond(part.min) < 0;
    const Tile tile(*scene_, part.grown(grid().margin(linked ? 1 : 0)), directions);
    if (tile.is_open()) return;
    tile.copy_materials(part, box, result.materials.data());
    if (linked) tile.find_links(part, found[n]);
  });
  if (directions != 0 && !box.empty()) merge(found, result);
  return result;
}

std::vector<Material> Geometry::materials(const Box& box) const { return build(box, 0).materials; }

std::int64_t Geometry::estimate_fluid(const Box& box) const {
  const Box cells = intersect(box, grid().box());
  if (!has_bodies()) return cells.count();
  const std::vector<Piece> pieces = tiles_of(grid(), cells);
  std::vector<std::int64_t> counts(pieces.size());
  parallel_for(std::ssize(pieces), [&](std::int64_t n) {
    const Box& part = pieces[n].box;
    counts[n] = Tile(*scene_, part, 0).count_fluid();
  });
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace bora
