// One pass through a rank's cells: the boundary rules' corrections, and then the sweep.
#pragma once

#include <array>
#include <vector>

#include "lattice/tiling.hpp"
#include "solver/halos.hpp"

namespace bora {

/// Which cells a sweep covers. `edge` is what other ranks need and `interior` the rest of the `owned` cells.
/// `wide` takes in the halo too, for the passes between two exchanges.
enum class Cover { owned, edge, interior, wide };

/// A pass's place in a batch of steps, and in memory.
struct PassPlace {
  int offset = 0;  ///< of its first step from the batch's
  int steps = 1;
  int side = 0;  ///< of the buffers, where its source is
};

class Passes {
 public:
  /// Collective.
  Passes(Subdomain& subdomain, const Halos& halos);

  int steps_per_pass() const { return steps_per_pass_; }

  /// Gives the device what changes from step to step, for the batch that starts at `step`. Returns
  /// whether the work has changed, so that recordings of it are out of date.
  bool begin_batch(std::int64_t step, int steps);

  /// Makes the tiles that `sweep` will need. Allocates, so it cannot be recorded.
  void prepare(Cover cover, int steps);

  void correct(Queue& queue, PassPlace place);
  void sweep(Queue& queue, PassPlace place, Cover cover);

 private:
  struct Slabs {
    Buffer<Tile> tiles;
    std::vector<std::span<const Tile>> launches;
  };

  int choose_steps_per_pass(std::int64_t cells_read) const;
  std::vector<BlockPart> parts_of(Cover cover, const TileShape& shape) const;
  Pass pass_at(PassPlace place) const;
  void correct_for_good(const std::vector<BoundaryCell>& cells);

  Subdomain& subdomain_;
  const Halos& halos_;
  int steps_per_pass_ = 1;
  Buffer<BoundaryCell> listed_;            ///< the table's varying cells, and then its starting ones
  std::span<const BoundaryCell> varying_;  ///< those of them whose corrections still change
  Buffer<ListedCell> cells_read_;
  std::array<Buffer<std::byte>, max_steps_per_pass> corrections_;
  Buffer<std::int64_t> batch_step_;
  std::array<std::array<Slabs, 4>, max_steps_per_pass> slabs_;
};

}  // namespace bora
