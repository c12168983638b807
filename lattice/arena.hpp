// Lays a rank's blocks out in one array of cells, so that one launch serves them all.
#pragma once

#include <cstdint>
#include <vector>

#include "core/decomposition.hpp"
#include "core/mapped_box.hpp"

namespace bora {

/// How a sweep wants its rows.
struct RowLayout {
  std::int64_t alignment = 1;  ///< of each row's length, in cells
  bool whole_rows = false;     ///< whether it sweeps stored rows whole, halo and all
};

struct StoredBlock {
  int number = 0;  ///< in `Decomposition::blocks`
  Box owned;
  Box stored;     ///< with the halo, which only sides that have a neighbour or a periodic image get
  Box steppable;  ///< the stored cells whose neighbours are all stored, or lie past the domain
  Addressing at;
  std::int64_t first = 0;       ///< where its first plane starts
  std::int64_t plane_size = 0;  ///< whole segments; a plane is one row in 2D
};

struct Arena {
  Arena(const Grid& grid, const Decomposition& decomposition, int rank, int halo_width, RowLayout rows);

  /// The block of this rank with that number.
  const StoredBlock& block(int number) const { return blocks[number - blocks.front().number]; }
  std::int64_t largest_plane() const;

  int march = 2;  ///< the axis that sweeps march along
  std::vector<StoredBlock> blocks;
  std::int64_t cells = 0;  ///< padding included
};

}  // namespace bora
