#include "core/fluid_map.hpp"

#include <algorithm>

namespace bora {
namespace {

/// Bounds the time and memory that the map takes on every rank.
constexpr std::int64_t most_bricks = 1 << 18;

constexpr Index ones{1, 1, 1};
constexpr Box unit_corners{{}, {2, 2, 2}};

Index divided(Index a, Index b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
Index multiplied(Index a, Index b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// The sum over a box, from a function that gives the sum over everything below a corner.
template <class Below>
auto sum_over(const Box& box, const Below& below) {
  decltype(below(box.min)) sum = 0;
  for_each_cell(unit_corners, [&](Index side) {
    const auto part = below(box.min + multiplied(side, box.size()));
    sum += (side.x + side.y + side.z) % 2 == 1 ? part : -part;
  });
  return sum;
}

}  // namespace

FluidMap::FluidMap(const Grid& grid, const FluidCounter& count_fluid)
    : cells_(grid.cells), brick_(count_fluid ? Index{8, 4, 4} : grid.cells) {
  // Bricks grow along x first, where blocks gain least from a tight fit.
  for (int axis = 0; bricks_met(grid.box()).count() > most_bricks; axis = (axis + 1) % 3) brick_[axis] *= 2;
  const Box bricks = bricks_met(grid.box());
  std::vector<Box> boxes;
  for_each_cell(bricks, [&](Index place) {
    boxes.push_back({multiplied(place, brick_), lower(multiplied(place + ones, brick_), cells_)});
  });
  const std::vector<std::int64_t> counts = count_fluid ? count_fluid(boxes) : std::vector{grid.box().count()};

  corners_ = {{}, bricks.max + ones};
  sums_.resize(corners_.count());
  for_each_cell(bricks, [&](Index place) {
    // This brick's highest corner is the only one of its eight that is still 0.
    sums_[corners_.offset(place + ones)] =
        counts[bricks.offset(place)] - fluid_in_bricks({place, place + ones});
  });
}

double FluidMap::fluid(const Box& box) const {
  return std::max(0.0, sum_over(box, [&](Index corner) { return fluid_below(corner); }));
}

Box FluidMap::shrunk(const Box& box) const {
  Box bricks = bricks_met(box);
  if (box.empty() || fluid_in_bricks(bricks) == 0) return {};
  const std::int64_t all = fluid_in_bricks(bricks);
  for (int axis = 0; axis < 3; ++axis) {
    while (fluid_in_bricks(bricks) == all) ++bricks.min[axis];
    --bricks.min[axis];
    while (fluid_in_bricks(bricks) == all) --bricks.max[axis];
    ++bricks.max[axis];
  }
  return intersect(box, {multiplied(bricks.min, brick_), multiplied(bricks.max, brick_)});
}

Box FluidMap::bricks_met(const Box& box) const {
  return {divided(box.min, brick_), divided(box.max + brick_ - ones, brick_)};
}

std::int64_t FluidMap::fluid_in_bricks(const Box& bricks) const {
  return sum_over(bricks, [&](Index corner) { return sums_[corners_.offset(corner)]; });
}

double FluidMap::fluid_below(Index corner) const {
  const Index place = divided(lower(corner, cells_ - ones), brick_), start = multiplied(place, brick_);
  const Vec into = cast<double>(corner - start), size = cast<double>(lower(brick_, cells_ - start));
  double sum = 0;
  for_each_cell(unit_corners, [&](Index side) {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis)
      weight *= side[axis] ? into[axis] / size[axis] : 1 - into[axis] / size[axis];
    sum += weight * static_cast<double>(sums_[corners_.offset(place + side)]);
  });
  return sum;
}

}  // namespace bora
