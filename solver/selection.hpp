// The nodes that an output shows, and the pieces in which ranks read them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/decomposition.hpp"
#include "solver/outputs.hpp"

namespace bora {

/// Every `stride`th node of a box of the grid. Its own nodes are counted from zero.
struct Selection {
  /// Throws `InputError` if the view holds no node.
  Selection(const Grid& grid, const View& view);

  Index in_grid(Index node) const { return first + stride * node; }
  /// Those of its nodes that lie in a box of the grid.
  Box within(const Box& cells) const;

  Index first;  ///< in the grid
  std::int64_t stride = 1;
  Box nodes;
  Vec origin;          ///< m
  double spacing = 1;  ///< m
};

struct Piece {
  Box nodes;              ///< of the selection
  std::size_t block = 0;  ///< its place in `Decomposition::blocks`
};

/// Whether a piece includes the next plane along each axis, which it then shares with its neighbour. VTK
/// needs that of separate files, because it draws cells between points.
enum class Seams { apart, shared };

/// The pieces of all ranks. Each has at most `most_nodes`, apart from its shared planes.
std::vector<Piece> cut_into_pieces(const Grid& grid, const Decomposition& decomposition,
                                   const Selection& selection, std::int64_t most_nodes, Seams seams);

}  // namespace bora
