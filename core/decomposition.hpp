// Cuts the grid into blocks and gives them to ranks.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/grid.hpp"

namespace bora {

struct Block {
  Box box;
  int rank = 0;
  std::int64_t fluid_cells = 0;  ///< may be an estimate, but is never zero
};

/// The fluid cells in each box. An estimate will do, provided that it is zero only where there is no fluid.
using FluidCounter = std::function<std::vector<std::int64_t>(std::span<const Box>)>;

/// The same on every rank.
struct Decomposition {
  std::vector<Block> blocks;  ///< disjoint, sorted by rank, and covering all fluid; a rank may have none
  std::int64_t dropped = 0;   ///< blocks left out because they hold no fluid
  int ranks = 1;

  /// The busiest rank's fluid cells over the mean, less one.
  double imbalance() const;
};

/// `blocks` is the number to cut in all, or 0 to choose. Without `count_fluid`, every cell is fluid.
Decomposition decompose(const Grid& grid, int ranks, std::int64_t blocks = 0,
                        const FluidCounter& count_fluid = {});

/// Cells that one block owns and another, or the same one across a periodic face, holds as halo.
struct HaloOverlap {
  int from = 0, to = 0;  ///< places in `Decomposition::blocks`
  Box cells;             ///< as `from` numbers them
  Index shift;           ///< whole periods to add, to get the cells as `to` numbers them
};

/// Every overlap that a block of `rank` sends or receives for halos `width` cells wide, corners included. Any
/// two ranks list the overlaps that they share in the same order. Blocks and periods may be thinner than the
/// halo.
std::vector<HaloOverlap> halo_overlaps(const Grid& grid, const Decomposition& decomposition, int rank,
                                       int width);

}  // namespace bora
