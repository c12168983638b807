#include "geometry/tile.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace bora {
namespace {

/// A surface this near a face of the domain lies on it, in fractions of a link.
constexpr double coincident = 1e-4;

CutLink make_link(int direction, double fraction, Vec normal, Material material) {
  constexpr double round_off = 2e-8;
  for (double exact : {0.5, 1.0}) {
    if (std::abs(fraction - exact) < round_off) fraction = exact;
  }
  fraction = fraction > round_off ? std::min(fraction, 1.0) : round_off;
  const Vec step = cast<double>(step_of(direction));
  if (!std::isnormal(norm(normal))) normal = step;
  normal = normal / (dot(normal, step) > 0 ? -norm(normal) : norm(normal));
  return {fraction, static_cast<std::uint8_t>(direction), material, cast<float>(normal)};
}

}  // namespace

Tile::Tile(const Scene& scene, const Box& box, DirectionSet directions)
    : scene_(scene), box_(box), directions_(directions) {
  for (const Piece& piece : cut_into_pieces(scene.grid, box, box.count())) {
    if (const int face = scene.face_beyond(piece.box.min); face >= 0) {
      fill(piece.box, scene.faces[face].material);
      continue;
    }
    frames_.push_back({piece, {}});
    // Where bodies overlap, the first has the last word.
    for (std::size_t body = scene.bodies.size(); body-- > 0;) add_body(frames_.back(), body);
  }
}

void Tile::fill(const Box& part, Material material) {
  materials_.resize(box_.count(), fluid_material);
  marks_.resize(box_.count());
  for_each_row(part, [&](Index row) {
    std::fill_n(&materials_[box_.offset(row)], part.size().x, material);
    std::fill_n(&marks_[box_.offset(row)], part.size().x, 1);
  });
}

void Tile::add_body(Frame& frame, std::size_t body) {
  const auto& [part, shift] = frame.piece;
  const Raster& raster = *scene_.rasters[body];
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
  frame.views.push_back({&scene_.bodies[body], std::move(window)});
}

std::int64_t Tile::count_fluid() const {
  return is_open() ? box_.count() : std::ranges::count(materials_, fluid_material);
}

void Tile::copy_materials(const Box& part, const Box& box, Material* materials) const {
  for_each_row(part, [&](Index row) {
    std::copy_n(&materials_[box_.offset(row)], part.size().x, materials + box.offset(row));
  });
}

const Tile::Frame& Tile::frame_of(Index cell) const {
  return *std::ranges::find_if(frames_, [&](const Frame& frame) { return frame.piece.box.contains(cell); });
}

std::optional<Tile::Hit> Tile::first_hit(const Frame& frame, Index cell, int direction, double from,
                                         double to) const {
  cell += frame.piece.shift;
  const Index seen_from = from > 0 ? cell + step_of(direction) : cell;
  std::optional<Hit> first;
  for (const auto& [surface, window] : frame.views) {
    if (window->state(seen_from) == Window::clear) continue;
    const auto crossing = window->first_crossing(cell, direction, from, to);
    const auto order = [](const Crossing& c) {
      return std::pair(!c.firm && c.fraction < 0.5 + coincident, c.fraction);
    };
    if (crossing && (!first || order(*crossing) <= order(first->crossing))) first = Hit{*crossing, surface};
  }
  return first;
}

// A link across a periodic face has a half at each end of the domain. A surface on that face is no surface.
std::optional<Tile::Hit> Tile::trace(Index cell, int direction) const {
  const Frame& frame = frame_of(cell);
  const Index neighbour = cell + step_of(direction);
  if (frame.piece.box.contains(neighbour)) return first_hit(frame, cell, direction, 0, 1);
  const auto early = first_hit(frame, cell, direction, 0, 0.5 - coincident);
  return early ? early : first_hit(frame_of(neighbour), cell, direction, 0.5 + coincident, 1);
}

CutLink Tile::link_to_face(Index cell, int direction, int face) const {
  const double distance = scene_.grid.face_distance();
  const auto hit = first_hit(frame_of(cell), cell, direction, 0, distance - coincident);
  if (hit) return make_link(direction, hit->crossing.fraction, hit->crossing.normal, hit->surface->material);
  Vec normal;
  normal[face / 2] = 1;
  return make_link(direction, distance, normal, scene_.faces[face].material);
}

std::optional<CutLink> Tile::link(Index cell, int direction) const {
  const Index neighbour = cell + step_of(direction);
  if (const int face = scene_.face_beyond(neighbour); face >= 0) return link_to_face(cell, direction, face);

  std::optional<Hit> hit;
  if (const Material beyond = materials_[box_.offset(neighbour)]; beyond != fluid_material) {
    hit = trace(cell, direction);
    if (!hit) return make_link(direction, 0.5, {}, beyond);
  } else {
    // Both ends ask the same question, so they get the same answer.
    const bool forward = direction > rest_direction;
    hit = forward ? trace(cell, direction) : trace(neighbour, opposite(direction));
    if (!hit || !hit->crossing.firm) return {};
    if (!forward) {
      hit->crossing.fraction = 1 - hit->crossing.fraction;
      hit = trace(cell, direction).value_or(*hit);
    }
  }
  return make_link(direction, hit->crossing.fraction, hit->crossing.normal, hit->surface->material);
}

void Tile::find_links(const Box& part, BlockGeometry& result) const {
  if (is_open()) return;
  std::array<std::int64_t, direction_count> strides{};
  for (int d = 0; d < direction_count; ++d) strides[d] = box_.offset(box_.min + step_of(d));

  const std::int64_t length = part.size().x;
  std::vector<std::uint8_t> marked(length + 2);  // whether any cell of a column across the row is
  for_each_row(part, [&](Index row) {
    const std::int64_t start = box_.offset(row);
    if (!std::memchr(&materials_[start], fluid_material, length)) return;
    std::ranges::fill(marked, 0);
    for (int d = 0; d < direction_count; d += 3) {
      if (scene_.grid.dimensions == 2 && component(d, 2) != 0) continue;
      const std::uint8_t* marks = &marks_[start + strides[d]];
      std::uint8_t* any = marked.data();
#pragma omp simd
      for (std::int64_t x = 0; x < length + 2; ++x) any[x] |= marks[x];
    }
    for (std::int64_t x = 0; x < length; ++x) {
      if (!(marked[x] | marked[x + 1] | marked[x + 2]) || materials_[start + x] != fluid_material) continue;
      const Index cell = row + Index{x, 0, 0};
      WallCell wall{result.box.offset(cell), std::ssize(result.links), 0};
      for (DirectionSet left = directions_; left != 0; left &= left - 1) {
        const int d = std::countr_zero(left);
        if (!marks_[start + x] && !marks_[start + x + strides[d]]) continue;
        if (const auto cut = link(cell, d)) {
          result.links.push_back(*cut);
          wall.cut |= 1u << d;
        }
      }
      if (wall.cut != 0) result.wall_cells.push_back(wall);
    }
  });
}

}  // namespace bora
