// Recursive bisection by fluid cells. Each rank gets one box, which keeps its blocks together.
#include "core/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/fluid_map.hpp"

namespace bora {
namespace {

/// Every rank holds the list of all blocks.
constexpr std::int64_t most_blocks = 1 << 20;

/// The sweeps work on tiles of this size, and march along the last axis.
Index tile_of(const Grid& grid) { return {32, grid.dimensions == 3 ? 16 : 1, 1}; }

/// What a seam across each axis costs, in cells' worth of work for each cell of its area. One across x breaks
/// rows, so that it needs padding and strided copies.
constexpr Vec seam_cost{16, 2.1, 2};

/// A cut moves to the edge of a tile if that changes neither side's load by more than this.
constexpr double alignment_tolerance = 0.015;

std::pair<Box, Box> split(const Box& box, int axis, std::int64_t plane) {
  std::pair sides{box, box};
  sides.first.max[axis] = sides.second.min[axis] = plane;
  return sides;
}

/// A box that is still to be cut, and the ranks that will share it.
struct Part {
  Box box;
  std::int64_t blocks = 1, first_rank = 0, ranks = 1;
};

class Cutter {
 public:
  Cutter(const Grid& grid, const FluidMap& map) : grid_(grid), map_(map) {}

  /// Appends exactly `part.blocks` blocks. There are at least as many cells as blocks, and blocks as ranks.
  void bisect(const Part& part, std::vector<Block>& blocks) const {
    if (part.blocks == 1)
      return blocks.push_back({part.box, static_cast<int>(part.first_rank), part.box.count()});
    const std::int64_t shares = part.ranks > 1 ? part.ranks : part.blocks, low_shares = shares / 2;
    const auto [low, high] =
        best_cut(part.box, static_cast<double>(low_shares) / static_cast<double>(shares));
    const std::int64_t low_blocks =
        std::clamp(part.blocks * low_shares / shares, std::max<std::int64_t>(1, part.blocks - high.count()),
                   std::min(part.blocks - 1, low.count()));
    const std::int64_t high_blocks = part.blocks - low_blocks;
    const std::int64_t low_ranks =
        part.ranks > 1 ? std::clamp(part.ranks / 2, part.ranks - high_blocks, low_blocks) : 0;
    bisect({low, low_blocks, part.first_rank, std::max<std::int64_t>(low_ranks, 1)}, blocks);
    bisect({high, high_blocks, part.first_rank + low_ranks, part.ranks - low_ranks}, blocks);
  }

  /// Covers the fluid in a box with the boxes that cost least, which it appends. Returns their cost.
  double cover(const Box& loose, std::vector<Box>& boxes) const {
    const Box box = map_.shrunk(loose);
    if (box.empty()) return 0;
    const std::size_t before = boxes.size();
    const double whole = cost(box);
    if (const auto sides = tightest_cut(box);
        sides && map_.fluid(box) < worthwhile * static_cast<double>(box.count())) {
      const double low = cover(sides->first, boxes), parts = low + cover(sides->second, boxes);
      if (parts < worthwhile * whole) return parts;
    }
    boxes.resize(before);
    boxes.push_back(box);
    return whole;
  }

  /// The cells that a block stores and sweeps: whole tiles along x, and a halo.
  double cost(const Box& box) const {
    if (box.empty()) return 0;
    Box padded = box;
    padded.max.x += (tile_of(grid_).x - box.size().x % tile_of(grid_).x) % tile_of(grid_).x;
    return static_cast<double>(padded.grown(grid_.margin(2) + Index{2, 0, 0}).count());
  }

 private:
  /// Two blocks replace one if they cost less than this share of it.
  static constexpr double worthwhile = 0.95;

  /// The cut that leaves `fraction` of the fluid on its low side at least cost.
  std::pair<Box, Box> best_cut(const Box& box, double fraction) const {
    const bool has_fluid = map_.fluid(box) > 0.5;
    const auto load = [&](const Box& side) {
      return has_fluid ? map_.fluid(side) : static_cast<double>(side.count());
    };
    const double total = load(box), target = fraction * total;
    std::pair<Box, Box> best;
    double least = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t first = box.min[axis] + 1, last = box.max[axis] - 1, tile = tile_of(grid_)[axis];
      if (first > last) continue;
      const auto excess = [&](std::int64_t plane) { return load(split(box, axis, plane).first) - target; };
      std::int64_t plane = first;
      for (std::int64_t top = last; plane < top;) {
        const std::int64_t middle = std::midpoint(plane, top);
        if (excess(middle) < 0)
          plane = middle + 1;
        else
          top = middle;
      }
      if (plane > first && -excess(plane - 1) < excess(plane)) --plane;
      const std::int64_t aligned = box.min[axis] + (plane - box.min[axis] + tile / 2) / tile * tile;
      if (aligned >= first && aligned <= last && std::abs(excess(aligned)) <= alignment_tolerance * target) {
        plane = aligned;
      }
      // A plane's worth of imbalance is no reason to prefer an axis with a dearer seam.
      const double area = total / static_cast<double>(box.size()[axis]);
      const double price =
          seam_cost[axis] * area + std::max(0.0, std::abs(excess(plane)) - alignment_tolerance * target) / 2;
      if (price < least) {
        least = price;
        best = split(box, axis, plane);
      }
    }
    return best;
  }

  /// The cut after which the two sides, shrunk, cost least; or the one nearest a cube, if none gains yet.
  std::optional<std::pair<Box, Box>> tightest_cut(const Box& box) const {
    const Index smallest{32, 16, 16};
    std::optional<std::pair<Box, Box>> best, halves;
    double least = worthwhile * cost(box), longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t size = box.size()[axis], unit = std::max(smallest[axis], map_.brick()[axis]);
      const std::int64_t units = (size + unit - 1) / unit;
      if (units < 2) continue;
      if (const double length = static_cast<double>(size) / static_cast<double>(smallest[axis]);
          length >= longest) {
        longest = length;
        halves = split(box, axis, box.min[axis] + units / 2 * unit);
      }
      for (std::int64_t count = 1; count < units; count += (units + 15) / 16) {
        const auto sides = split(box, axis, box.min[axis] + count * unit);
        const double price = cost(map_.shrunk(sides.first)) + cost(map_.shrunk(sides.second));
        if (price < least) {
          least = price;
          best = sides;
        }
      }
    }
    return best ? best : halves;
  }

  const Grid& grid_;
  const FluidMap& map_;
};

/// Replaces each block by those that cover its fluid, where that saves at least a quarter.
void follow_fluid(const Cutter& cutter, Decomposition& decomposition) {
  std::vector<Block> blocks;
  for (const Block& block : decomposition.blocks) {
    std::vector<Box> boxes;
    if (cutter.cover(block.box, boxes) > 0.75 * cutter.cost(block.box)) boxes = {block.box};
    for (const Box& box : boxes) blocks.push_back({box, block.rank, 0});
    decomposition.dropped += boxes.empty();
  }
  decomposition.blocks = std::move(blocks);
}

void weigh_and_drop(const FluidCounter& count_fluid, Decomposition& decomposition) {
  std::vector<Box> boxes;
  for (const Block& block : decomposition.blocks) boxes.push_back(block.box);
  const std::vector<std::int64_t> counts = count_fluid(boxes);
  for (std::size_t place = 0; place < boxes.size(); ++place)
    decomposition.blocks[place].fluid_cells = counts[place];
  decomposition.dropped +=
      std::erase_if(decomposition.blocks, [](const Block& block) { return block.fluid_cells == 0; });
}

}  // namespace

double Decomposition::imbalance() const {
  std::vector<double> loads(ranks);
  for (const Block& block : blocks) loads[block.rank] += static_cast<double>(block.fluid_cells);
  const double total = std::accumulate(loads.begin(), loads.end(), 0.0);
  return total > 0 ? std::ranges::max(loads) * ranks / total - 1 : 0;
}

Decomposition decompose(const Grid& grid, int ranks, std::int64_t blocks, const FluidCounter& count_fluid) {
  const std::int64_t cells = grid.box().count(), fed = std::min<std::int64_t>(ranks, cells);
  if (blocks != 0 && blocks < ranks) {
    throw InputError(
        fmt::format("--blocks {} is fewer than the {} ranks. It counts the blocks of all ranks: give at "
                    "least {}, or leave it out.",
                    blocks, ranks, ranks));
  }
  if (blocks > std::min(cells, most_blocks)) {
    throw InputError(
        fmt::format("--blocks {} is too many for a grid of {} cells. Give at most {}, or leave it out.",
                    blocks, cells, std::min(cells, most_blocks)));
  }

  const FluidMap map(grid, count_fluid);
  const Cutter cutter(grid, map);
  Decomposition decomposition{.blocks = {}, .ranks = ranks};
  cutter.bisect({grid.box(), blocks > 0 ? blocks : fed, 0, fed}, decomposition.blocks);
  if (!count_fluid) return decomposition;
  if (blocks == 0) follow_fluid(cutter, decomposition);
  weigh_and_drop(count_fluid, decomposition);
  return decomposition;
}

}  // namespace bora
