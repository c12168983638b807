// Decides one link at a time.
#include <algorithm>

#include "geometry/tile.hpp"

namespace bora {
namespace {

/// A surface this near a face of the domain lies on it, in fractions of a link.
constexpr double coincident = 1e-4;

/// Whether a surface runs along the faces that a link to `neighbour` passes through, and not across them.
bool lies_along_faces(const Grid& grid, Index cell, Index neighbour, Vec normal) {
  neighbour += grid.wrap(cell) - cell;
  Vec tangential = normal;
  for (int axis = 0; axis < 3; ++axis) {
    if (neighbour[axis] < 0 || neighbour[axis] >= grid.cells[axis]) tangential[axis] = 0;
  }
  return !(norm(tangential) > 0.05 * norm(normal));
}

double exact_where_meant(double fraction) {
  constexpr double round_off = 2e-8;
  if (std::abs(fraction - 0.5) < round_off) return 0.5;
  if (fraction > 1 - round_off) return 1;
  return fraction > round_off ? fraction : round_off;
}

}  // namespace

const GeometryTile::Frame& GeometryTile::frame_of(Index cell) const {
  return *std::ranges::find_if(frames_, [&](const Frame& frame) { return frame.piece.box.contains(cell); });
}

std::optional<GeometryTile::Hit> GeometryTile::first_hit(const Frame& frame, Index cell, int direction,
                                                         double from, double to) const {
  const Index seen_from = frame.piece.box.contains(cell) ? cell : cell + step_of(direction);
  const auto order = [](const Crossing& crossing) { return std::pair(!crossing.firm, crossing.fraction); };
  std::optional<Hit> first;
  for (const auto& [body, window] : frame.views) {
    if (window->state(seen_from + frame.piece.shift) == Window::clear) continue;
    const auto crossing = window->first_crossing(cell + frame.piece.shift, direction, from, to);
    if (crossing && (!first || order(*crossing) <= order(*first))) first = Hit{*crossing, body};
  }
  return first;
}

// A pipe's ends on periodic faces are no surface. A plate that reaches both faces has no gap there.
std::optional<GeometryTile::Hit> GeometryTile::hit_on_seam(Index cell, int direction) const {
  const Index neighbour = cell + step_of(direction);
  const auto side = [&](Index from, int along) {
    const auto hit = first_hit(frame_of(from), from, along, 0.5 - coincident, 0.5 + coincident);
    return hit && !lies_along_faces(scene_.grid, cell, neighbour, hit->normal) ? hit : std::nullopt;
  };
  auto here = side(cell, direction), there = side(neighbour, opposite(direction));
  if (there) there->fraction = 1 - there->fraction;
  if (here && there) here->firm = true;
  return here ? here : there;
}

// A link across a periodic face has a half at each end of the domain.
std::optional<GeometryTile::Hit> GeometryTile::trace(Index cell, int direction) const {
  if (!has_views_) return {};
  const Frame& frame = frame_of(cell);
  const Index neighbour = cell + step_of(direction);
  if (frame.piece.box.contains(neighbour)) return first_hit(frame, cell, direction, 0, 1);
  std::optional<Hit> first;
  for (const auto& hit :
       {first_hit(frame, cell, direction, 0, 0.5 - coincident), hit_on_seam(cell, direction),
        first_hit(frame_of(neighbour), cell, direction, 0.5 + coincident, 1)}) {
    if (hit && (!first || (hit->firm && !first->firm))) first = hit;
  }
  return first;
}

CutLink GeometryTile::make_link(Index cell, int direction, const Hit& hit, Material otherwise) const {
  const Grid& grid = scene_.grid;
  const Vec step = cast<double>(step_of(direction));
  Vec normal{hit.normal.x, hit.normal.y, grid.dimensions == 3 ? hit.normal.z : 0};
  if (!std::isnormal(dot(normal, normal))) normal = step;
  normal = ((dot(normal, step) > 0 ? -1 : 1) / norm(normal)) * normal;

  CutLink link{exact_where_meant(hit.fraction), static_cast<std::uint8_t>(direction),
               hit.body ? hit.body->material : otherwise, cast<float>(normal)};
  if (!scene_.discs.empty() || (hit.body && !hit.body->patches.empty())) {
    const bool far_half = link.fraction > 0.5 + coincident;
    const Index nearest = grid.wrap(far_half ? cell + step_of(direction) : cell);
    const Vec point = grid.position(nearest) + grid.spacing * (link.fraction - (far_half ? 1 : 0)) * step;
    if (hit.body) link.material = hit.body->material_at(point, hit.part, grid.dimensions);
    if (const DiscSurface* disc = scene_.disc_over(point, normal)) link.material = disc->material;
  }
  return link;
}

// A link that passes through a mirror at a slant may meet the image of a body that stands on it.
std::optional<GeometryTile::Hit> GeometryTile::hit_beyond_mirror(Index cell, int direction, int face) const {
  if (!has_views_ || !scene_.mirrors[face] || scene_.grid.placement != Placement::centred) return {};
  const int axis = face / 2;
  Index out, step = step_of(direction);
  out[axis] = step[axis];
  step[axis] = -step[axis];
  const Index end = cell + out + step;
  if (end == cell || !frame_of(cell).piece.box.contains(end)) return {};
  const Vec3<int> back = cast<int>(step);
  auto hit = first_hit(frame_of(cell), cell + out, direction_of(back.x, back.y, back.z), 0.5 + coincident, 1);
  if (!hit || !hit->firm) return {};
  hit->normal[axis] = -hit->normal[axis];
  return hit;
}

// A surface that lies on the face leaves the link to it, unless the user has named that part of the surface.
CutLink GeometryTile::link_to_face(Index cell, int direction, int face) const {
  const double distance = scene_.grid.face_distance();
  if (const auto hit =
          has_views_ ? first_hit(frame_of(cell), cell, direction, 0, distance + coincident) : std::nullopt) {
    const bool named = hit->part >= 0 && std::ranges::count(hit->body->patch_parts, hit->part) > 0;
    if (named || hit->fraction < distance - coincident ||
        !lies_along_faces(scene_.grid, cell, cell + step_of(direction), hit->normal)) {
      return make_link(cell, direction, *hit);
    }
  }
  if (const auto image = hit_beyond_mirror(cell, direction, face)) return make_link(cell, direction, *image);
  Hit hit{{distance, {}}};
  hit.normal[face / 2] = 1;
  return make_link(cell, direction, hit, scene_.faces[face].material);
}

CutLink GeometryTile::link_to_solid(Index cell, int direction) const {
  if (const auto hit = trace(cell, direction)) return make_link(cell, direction, *hit);
  // A staircase. It faces along each axis on which the next cell is solid too.
  Hit hit;
  const Index step = step_of(direction);
  for (int axis = 0; axis < 3; ++axis) {
    Index next = cell;
    next[axis] += step[axis];
    if (materials_[box_.offset(next)] != fluid_material) hit.normal[axis] = static_cast<double>(step[axis]);
  }
  return make_link(cell, direction, hit, materials_[box_.offset(cell + step)]);
}

// Pores that share only an edge or a corner do not connect. Gives the material of the voxels between them, or
// none if some way through the cells' faces is open.
Material GeometryTile::pinching(std::int64_t offset, int direction) const {
  Material blocker = no_material;
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
    const int step = component(direction, axis) * stride;
    if (step == 0) continue;
    if (direction - step == rest_direction) return no_material;
    const std::int64_t next = offset + strides_[rest_direction + step];
    const Material found =
        staircases_[materials_[next]] ? materials_[next] : pinching(next, direction - step);
    if (found == no_material) return no_material;
    blocker = std::max(blocker, found);
  }
  return blocker;
}

// Both ends ask the same question, so they get the same answer.
std::optional<CutLink> GeometryTile::link_to_fluid(Index cell, int direction) const {
  const bool forward = direction > rest_direction;
  auto hit = forward ? trace(cell, direction) : trace(cell + step_of(direction), opposite(direction));
  if (!hit || !hit->firm) return {};
  if (!forward) {
    hit->fraction = 1 - hit->fraction;
    hit = trace(cell, direction).value_or(*hit);
  }
  return make_link(cell, direction, *hit);
}

}  // namespace bora
