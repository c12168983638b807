// A coarse picture of where the fluid is, for cutting the grid.
#pragma once

#include <cstdint>
#include <vector>

#include "core/decomposition.hpp"

namespace bora {

/// Counts the fluid once, in bricks of cells, and then answers for any box in constant time.
class FluidMap {
 public:
  /// Without a counter, every cell is fluid.
  FluidMap(const Grid& grid, const FluidCounter& count_fluid);

  /// Cells along each side of a brick. Bricks start at cell 0.
  Index brick() const { return brick_; }
  /// The fluid cells in a box, as if each brick's were spread evenly over it.
  double fluid(const Box& box) const;
  /// The least box around those cells of `box` whose bricks hold fluid. It is empty if there are none.
  Box shrunk(const Box& box) const;

 private:
  Box bricks_met(const Box& box) const;
  std::int64_t fluid_in_bricks(const Box& bricks) const;
  double fluid_below(Index corner) const;

  Index cells_, brick_;
  Box corners_;
  std::vector<std::int64_t> sums_;  ///< for each corner of a brick, the fluid below it along all three axes
};

}  // namespace bora
