#include "lattice/arena.hpp"

#include <algorithm>

#include "lattice/link_map.hpp"

namespace bora {
namespace {

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// `box` with a margin, but not past a face that is not periodic.
Box grown_within(const Grid& grid, const Box& box, int margin) {
  Box grown = box.grown(grid.margin(margin));
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.periodic[axis]) continue;
    grown.min[axis] = std::max<std::int64_t>(grown.min[axis], 0);
    grown.max[axis] = std::min(grown.max[axis], grid.cells[axis]);
  }
  return grown;
}

}  // namespace

Arena::Arena(const Grid& grid, const Decomposition& decomposition, int rank, int halo_width, RowLayout rows)
    : march(grid.dimensions - 1) {
  for (int number = 0; number < std::ssize(decomposition.blocks); ++number) {
    if (decomposition.blocks[number].rank != rank) continue;
    const Box& owned = decomposition.blocks[number].box;
    const Box stored = grown_within(grid, owned, halo_width);
    // Rows follow one another, from a lead that aligns each one's first owned cell.
    const std::int64_t left = rows.whole_rows ? 0 : owned.min.x - stored.min.x;
    const std::int64_t lead = round_up(left, rows.alignment) - left;
    const std::int64_t pitch = round_up(stored.size().x, rows.alignment);
    const std::int64_t plane = round_up(lead + pitch * (march == 2 ? stored.size().y : 1), segment_size);
    Addressing at = march == 2 ? Addressing{0, pitch, plane} : Addressing{0, plane, 0};
    at.zero = cells + lead - at(stored.min);
    blocks.push_back({number, owned, stored, grown_within(grid, owned, halo_width - 1), at, cells, plane});
    cells += plane * stored.size()[march];
  }
}

std::int64_t Arena::largest_plane() const {
  std::int64_t largest = 0;
  for (const StoredBlock& block : blocks) largest = std::max(largest, block.plane_size);
  return largest;
}

}  // namespace bora
