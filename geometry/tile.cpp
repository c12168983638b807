#include "geometry/tile.hpp"

#include <algorithm>
#include <cstring>

namespace bora {

GeometryTile::GeometryTile(const Scene& scene, const Box& box, DirectionSet directions)
    : scene_(scene), box_(box), directions_(directions) {
  for (int d = 0; d < direction_count; ++d) strides_[d] = box_.offset(box_.min + step_of(d));
  for (const WrappedBox& piece : cut_into_pieces(scene.grid, box, box.count())) {
    if (const int face = scene.face_beyond(piece.box.min); face >= 0) {
      fill(piece.box, scene.faces[face].material);
      continue;
    }
    frames_.push_back({piece, {}});
    // Where bodies overlap, the first has the last word.
    for (std::size_t body = scene.bodies.size(); body-- > 0;) add_body(frames_.back(), body);
  }
}

void GeometryTile::fill(const Box& part, Material material) {
  materials_.resize(box_.count(), fluid_material);
  marks_.resize(box_.count());
  for_each_row(part, [&](Index row) {
    std::fill_n(&materials_[box_.offset(row)], part.size().x, material);
    std::fill_n(&marks_[box_.offset(row)], part.size().x, 1);
  });
}

void GeometryTile::add_body(Frame& frame, std::size_t body) {
  const auto& [part, shift] = frame.piece;
  const Raster& raster = *scene_.bodies[body].raster;
  const Material material = scene_.bodies[body].material;
  const Window::State cover = raster.cover(part.shifted(shift));
  if (cover == Window::clear) return;
  fill(cover == Window::solid ? part : Box{}, material);
  // A link that comes across a periodic face can meet the surface in a piece whose cells are all solid.
  if (cover == Window::solid && (part == box_ || directions_ == 0)) return;

  auto window = raster.window(part.shifted(shift), directions_);
  for_each_row(part, [&, length = part.size().x](Index row) {
    const Window::State* states = &window->state(row + frame.piece.shift);
    Material* materials = &materials_[box_.offset(row)];
    std::uint8_t* marks = &marks_[box_.offset(row)];
#pragma omp simd
    for (std::int64_t x = 0; x < length; ++x) {
      materials[x] = states[x] == Window::solid ? material : materials[x];
      marks[x] |= states[x] != Window::clear;
    }
  });
  if (const auto& region = scene_.bodies[body].body.region; region && region->is_voxels())
    staircases_.set(material);
  if (raster.is_staircase()) return;
  has_views_ = true;
  frame.views.push_back({&scene_.bodies[body], std::move(window)});
}

std::int64_t GeometryTile::count_fluid() const {
  return is_open() ? box_.count() : std::ranges::count(materials_, fluid_material);
}

void GeometryTile::copy_materials(const Box& part, BlockGeometry& result) const {
  for_each_row(part, [&](Index row) {
    std::copy_n(&materials_[box_.offset(row)], part.size().x, &result.materials[result.box.offset(row)]);
  });
}

void GeometryTile::label_patches(const Box& part, BlockGeometry& result) const {
  if (count_fluid() == 0) return;
  const DirectionSet axes = axis_directions(scene_.grid.dimensions);
  for_each_cell(part, [&](Index cell) {
    const std::int64_t offset = box_.offset(cell);
    const Material own = materials_[offset];
    if (own == fluid_material) return;
    Material& label = result.materials[result.box.offset(cell)];
    for_each_in(axes, [&](int d) {
      if (materials_[offset - strides_[d]] == fluid_material && label == own) {
        const Material material = link_to_solid(cell - step_of(d), d).material;
        const auto is_own = [&](const Placed& body) { return body.material == material; };
        if (std::none_of(scene_.bodies.begin(), scene_.bodies.begin() + scene_.user_bodies, is_own))
          label = material;
      }
    });
  });
}

void GeometryTile::find_links(const Box& part, DirectionSet directions, BlockGeometry& result) const {
  // Away from bodies and discs, all links to one face along one direction are alike.
  const bool faces_are_plain = !has_views_ && scene_.discs.empty();
  std::array<std::array<std::optional<CutLink>, direction_count>, 6> to_faces{};
  const auto link_to_wall = [&](Index cell, int d) {
    const int face = scene_.face_beyond(cell + step_of(d));
    if (face < 0) return link_to_solid(cell, d);
    if (!faces_are_plain || !to_faces[face][d]) to_faces[face][d] = link_to_face(cell, d, face);
    return *to_faces[face][d];
  };

  const bool has_voxels = staircases_.any();
  const std::int64_t length = part.size().x;
  std::vector<std::uint8_t> marked(length + 2);  // whether any cell of a column across the row is
  for_each_row(part, [&](Index row) {
    const std::int64_t start = box_.offset(row);
    if (!std::memchr(&materials_[start], fluid_material, length)) return;
    std::ranges::fill(marked, 0);
    for (int d = 0; d < direction_count; d += 3) {
      if (scene_.grid.dimensions == 2 && component(d, 2) != 0) continue;
      const std::uint8_t* marks = &marks_[start + strides_[d]];
      std::uint8_t* any = marked.data();
#pragma omp simd
      for (std::int64_t x = 0; x < length + 2; ++x) any[x] |= marks[x];
    }
    for (std::int64_t x = 0; x < length; ++x) {
      if (!(marked[x] | marked[x + 1] | marked[x + 2]) || materials_[start + x] != fluid_material) continue;
      const Index cell = row + Index{x, 0, 0};
      WallCell wall{result.box.offset(cell), std::ssize(result.links), 0};
      for_each_in(directions, [&](int d) {
        const std::int64_t neighbour = start + x + strides_[d];
        const bool is_near = marks_[start + x] || marks_[neighbour];
        if (materials_[neighbour] != fluid_material) {
          result.links.push_back(link_to_wall(cell, d));
        } else if (const auto cut = is_near ? link_to_fluid(cell, d) : std::nullopt) {
          result.links.push_back(*cut);
        } else if (const Material pinch = has_voxels ? pinching(start + x, d) : no_material) {
          result.links.push_back(make_link(cell, d, {}, pinch));
        } else {
          return;
        }
        wall.cut |= 1u << d;
      });
      if (wall.cut != 0) result.wall_cells.push_back(wall);
    }
  });
}

}  // namespace bora
