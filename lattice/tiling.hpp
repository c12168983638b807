// Cuts the cells that a pass must advance into tiles.
#pragma once

#include <span>
#include <vector>

#include "lattice/arena.hpp"
#include "lattice/pass.hpp"

namespace bora {

/// Some of a block's stored cells.
struct BlockPart {
  const StoredBlock* block = nullptr;
  Box box;
};

/// Tiles that cover the fluid in `patches`, for a pass of `steps`. Their length along the march is chosen so
/// that the device, working through them in order, finishes soonest.
std::vector<Tile> make_tiles(std::span<const BlockPart> patches, const TileShape& shape, int steps, int march,
                             const LinkMap& links);

/// Groups `patches`, which are in memory order, into slabs that each span at most `limit` stored cells.
std::vector<std::vector<BlockPart>> make_slabs(std::span<const BlockPart> patches, std::int64_t limit,
                                               int march);

/// Takes slices off `interior`, in whole tiles, until it holds none of `sent`, and returns them.
std::vector<BlockPart> peel(BlockPart& interior, std::vector<Box> sent, const TileShape& shape, int march);

}  // namespace bora
