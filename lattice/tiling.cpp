#include "lattice/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>

namespace bora {
namespace {

std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// From the grid's axes to the sweep's.
Vec3<std::int32_t> sweep_axes(Index a, int march) {
  return cast<std::int32_t>(march == 2 ? a : Index{a.x, a.z, a.y});
}

Box with_range(Box box, int axis, std::int64_t begin, std::int64_t end) {
  box.min[axis] = begin;
  box.max[axis] = end;
  return box;
}

bool has_fluid(const BlockPart& plane, const LinkMap& links) {
  const Box& box = plane.box;
  for (std::int64_t y = box.min.y; y < box.max.y; ++y) {
    if (links.any_fluid(plane.block->at({box.min.x, y, box.min.z}), box.size().x)) return true;
  }
  return false;
}

/// The time that a plane of a tile waits for its corrections, as a share of one with none.
double correction_cost(const BlockPart& plane, const LinkMap& links) {
  const Box& box = plane.box;
  double rows = 0;
  for (std::int64_t y = box.min.y; y < box.max.y; ++y) {
    rows += links.any_corrected(plane.block->at({box.min.x, y, box.min.z}), box.size().x) ? 1 : 0;
  }
  return rows == 0 ? 0 : 0.2 + 0.17 * rows / static_cast<double>(box.size().y);
}

/// A stretch of a column, and the mean time that each of its planes takes.
struct Run {
  BlockPart part;
  double cost = 1;
};

/// Appends the stretches of a column that hold fluid. A short gap costs less than starting again.
void add_runs(const BlockPart& column, int steps, int march, const LinkMap& links, std::vector<Run>& runs) {
  const std::size_t earlier = runs.size();
  for (std::int64_t z = column.box.min[march]; z < column.box.max[march]; ++z) {
    const BlockPart plane{column.block, with_range(column.box, march, z, z + 1)};
    if (!has_fluid(plane, links)) continue;
    if (runs.size() == earlier || z - runs.back().part.box.max[march] > 2 * steps) runs.push_back({plane, 0});
    runs.back().part.box.max[march] = z + 1;
    runs.back().cost += correction_cost(plane, links);
  }
  for (Run& run : std::span(runs).subspan(earlier)) run.cost = 1 + run.cost / run.part.box.size()[march];
}

std::vector<Run> find_runs(std::span<const BlockPart> patches, const TileShape& shape, int steps, int march,
                           const LinkMap& links) {
  std::vector<Run> runs;
  for (BlockPart patch : patches) {
    if (patch.box.empty()) continue;
    if (shape.width == 0)
      patch.box = with_range(patch.box, 0, patch.block->stored.min.x, patch.block->stored.max.x);
    Index step = patch.box.size();
    if (shape.width != 0) step.x = shape.width;
    if (march == 2) step.y = shape.width != 0 ? shape.rows : ceil_div(step.y, ceil_div(step.y, shape.rows));
    for (std::int64_t y = patch.box.min.y; y < patch.box.max.y; y += step.y) {
      for (std::int64_t x = patch.box.min.x; x < patch.box.max.x; x += step.x) {
        const Box column = intersect(patch.box, Box{{}, step}.shifted({x, y, patch.box.min.z}));
        add_runs({patch.block, column}, steps, march, links, runs);
      }
    }
  }
  return runs;
}

/// Cuts each run into equal parts of at most `length` planes or, if `by_time`, into parts that take no longer
/// than as many plain ones, and a remainder. Neighbours come together, so that they find each other's halos
/// in the cache, and the longest first.
std::vector<Run> cut_runs(const std::vector<Run>& runs, std::int64_t length, bool by_time, int march) {
  std::vector<Run> parts;
  for (const auto& [run, cost] : runs) {
    const std::int64_t begin = run.box.min[march], planes = run.box.size()[march];
    const std::int64_t most = by_time ? std::max<std::int64_t>(std::llround(length / cost), 1) : length;
    const std::int64_t count = ceil_div(planes, most);
    const auto cut = [&](std::int64_t i) {
      return begin + (by_time ? std::min(i * most, planes) : planes * i / count);
    };
    for (std::int64_t i = 0; i < count; ++i) {
      parts.push_back({{run.block, with_range(run.box, march, cut(i), cut(i + 1))}, cost});
    }
  }
  std::ranges::stable_sort(parts, {}, [&](const Run& run) {
    const Box& box = run.part.box;
    const std::int64_t planes = box.size()[march];
    const std::int64_t time =
        by_time ? std::min<std::int64_t>(std::ceil((planes + 1) * run.cost), length) : planes;
    return std::tuple(-time, run.part.block->number, box.min[march]);
  });
  return parts;
}

/// The time until the last tile is done, when each goes to the first worker that is free.
double duration(const std::vector<Run>& parts, std::int64_t workers, int steps, int march) {
  std::priority_queue<double, std::vector<double>, std::greater<>> busy_until(std::greater<>{},
                                                                              std::vector<double>(workers));
  double last = 0;
  for (const auto& [part, cost] : parts) {
    const double end = busy_until.top() + cost * (part.box.size()[march] + 2 * steps + 1);
    busy_until.pop();
    busy_until.push(end);
    last = std::max(last, end);
  }
  return last;
}

Tile make_tile(const BlockPart& patch, int steps, int march) {
  const StoredBlock& block = *patch.block;
  const Box readable = intersect(patch.box.grown({steps, steps, steps}), block.stored);
  return {.first = block.at(patch.box.min),
          .row_stride = march == 2 ? static_cast<std::int32_t>(block.at.stride_y) : 0,
          .plane_segments = static_cast<std::uint32_t>(block.plane_size / segment_size),
          .size = sweep_axes(patch.box.size(), march),
          .low = sweep_axes(readable.min - patch.box.min, march),
          .high = sweep_axes(readable.max - patch.box.min - Index{1, 1, 1}, march),
          .corner = cast<std::int32_t>(patch.box.min)};
}

}  // namespace

std::vector<Tile> make_tiles(std::span<const BlockPart> patches, const TileShape& shape, int steps, int march,
                             const LinkMap& links) {
  const std::vector<Run> runs = find_runs(patches, shape, steps, march, links);
  std::int64_t longest = 0;
  for (const Run& run : runs) longest = std::max(longest, run.part.box.size()[march]);

  std::vector<Run> best;
  double shortest = std::numeric_limits<double>::infinity();
  const auto offer = [&](std::vector<Run> parts) {
    const double time = duration(parts, shape.concurrent, steps, march);
    if (time < shortest) best = std::move(parts);
    shortest = std::min(shortest, time);
  };
  const std::int64_t fewest = std::max<std::int64_t>(ceil_div(longest, shape.planes), 1);
  for (std::int64_t count = fewest; count <= longest; count += 1 + count / 32) {
    const std::vector<Run> parts = cut_runs(runs, ceil_div(longest, count), false, march);
    offer(parts);
    if (std::ssize(parts) > 16 * shape.concurrent) break;
  }
  // With few tiles for each worker, some would end far later than others. Short remainders fill the gaps.
  for (std::int64_t length = std::min(longest, shape.planes); length > 16; length -= 1 + length / 32) {
    const std::vector<Run> parts = cut_runs(runs, length, true, march);
    if (std::ssize(parts) > 8 * shape.concurrent) break;
    offer(parts);
  }

  std::vector<Tile> tiles;
  tiles.reserve(best.size());
  for (const Run& run : best) tiles.push_back(make_tile(run.part, steps, march));
  // A CPU's threads share the boundary lists in the order of memory. With a tile each in that order too, a
  // thread finds the cells of its rules in its own cache.
  if (shape.width == 0 && std::ssize(tiles) <= shape.concurrent) std::ranges::sort(tiles, {}, &Tile::first);
  return tiles;
}

std::vector<std::vector<BlockPart>> make_slabs(std::span<const BlockPart> patches, std::int64_t limit,
                                               int march) {
  std::vector<std::vector<BlockPart>> slabs;
  std::int64_t slab_end = 0;
  for (const BlockPart& patch : patches) {
    const StoredBlock& block = *patch.block;
    for (std::int64_t z = patch.box.min[march]; z < patch.box.max[march];) {
      const std::int64_t start = block.first + (z - block.stored.min[march]) * block.plane_size;
      if (start + block.plane_size > slab_end) {
        slabs.emplace_back();
        slab_end = start + limit;
      }
      const std::int64_t end = std::min(z + (slab_end - start) / block.plane_size, patch.box.max[march]);
      slabs.back().push_back({&block, with_range(patch.box, march, z, end)});
      z = end;
    }
  }
  return slabs;
}

std::vector<BlockPart> peel(BlockPart& interior, std::vector<Box> sent, const TileShape& shape, int march) {
  std::ranges::stable_sort(sent, std::greater<>{}, &Box::count);  // faces take their edges and corners along
  Box& box = interior.box;
  Index grain{shape.width != 0 ? shape.width : box.size().x, shape.width != 0 ? shape.rows : 1, 1};
  grain[march] = 1;
  std::vector<BlockPart> slices;
  for (const Box& cells : sent) {
    if (intersect(cells, box).empty()) continue;
    Box slice = box, rest{};
    for (int axis = 0; axis <= march; ++axis) {
      const std::int64_t low = box.min[axis], high = box.max[axis], unit = grain[axis];
      const std::int64_t after = low + ceil_div(cells.max[axis] - low, unit) * unit;
      const std::int64_t before = low + (cells.min[axis] - low) / unit * unit;
      if (with_range(box, axis, after, high).count() > rest.count()) {
        slice = with_range(box, axis, low, after);
        rest = with_range(box, axis, after, high);
      }
      if (with_range(box, axis, low, before).count() > rest.count()) {
        slice = with_range(box, axis, before, high);
        rest = with_range(box, axis, low, before);
      }
    }
    slices.push_back({interior.block, slice});
    box = rest;
  }
  return slices;
}

}  // namespace bora
