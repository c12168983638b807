// The cells that a CPU thread marches through at one go, on the grid's axes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "lattice/pass.hpp"

namespace bora::cpu {

/// Long rows are cut into strips of at most this many cells. In 3D, 256 with a halo fit one.
constexpr int widest_strip(int dimensions) { return dimensions == 3 ? 272 : 1056; }

/// Rows are taken in batches of about this many cells, so that the loops are long.
inline constexpr int batch_cells = 1088;

/// Where a strip's cells lie in an array.
struct Strides {
  std::int64_t first = 0, row = 0, plane = 0;

  std::int64_t operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
    return first + x + y * row + z * plane;
  }
};

/// The cells of a tile from `begin` up to `end` along x. In 2D it has one plane.
struct Strip {
  Strip(const Tile& tile, int dimensions)
      : in_arena{tile.first, tile.row_stride, std::int64_t{tile.plane_segments} * segment_size},
        size(tile.size),
        low(tile.low),
        high(tile.high),
        corner(tile.corner),
        end(tile.size.x) {
    if (dimensions == 3) return;
    std::swap(in_arena.row, in_arena.plane);
    for (auto* axes : {&size, &low, &high}) std::swap(axes->y, axes->z);
  }

  /// With one more row and plane on each side, and a vector of so many `lanes`, where those are stored.
  Strip widened(int lanes) const {
    const Vec3<std::int32_t> one{1, 1, 1}, across{0, 1, 1};
    const auto before = lower(across, -low), after = lower(across, high + one - size);
    Strip wider = *this;
    wider.in_arena.first = in_arena(0, -before.y, -before.z);
    wider.size += before + after;
    wider.low += before;
    wider.high += before;
    wider.corner -= before;
    wider.begin = std::max(begin - lanes, 0);
    wider.end = std::min(end + 1, size.x);
    return wider;
  }

  /// Then a row ends where the next begins, and a loop can run on from one to the other.
  bool has_whole_rows() const { return begin == 0 && end == size.x; }

  Strides in_arena;
  Vec3<std::int32_t> size, low, high, corner;  ///< as in `Tile`
  int begin = 0, end;
};

}  // namespace bora::cpu
