// How the fields of one instant are cut into files, and the index that joins them again.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/decomposition.hpp"

namespace bora {

/// The nodes that go into one .vti file. They include the next plane along each axis, which the piece shares
/// with its neighbour, because VTK draws cells between points.
struct Piece {
  Box nodes;
  std::size_t block = 0;  ///< its place in `Decomposition::blocks`
};

/// Keeps a rank's copy of a piece near 70 MB in FP32.
inline constexpr std::int64_t piece_nodes = std::int64_t{1} << 22;

/// The pieces of all ranks. Each has at most `most_nodes`, apart from its shared planes.
std::vector<Piece> cut_into_pieces(const Grid& grid, const Decomposition& decomposition,
                                   std::int64_t most_nodes = piece_nodes);

/// A .pvti file: one image that the pieces cover. `real` is "Float32" or "Float64".
std::string whole_image_index(const Grid& grid, const std::vector<Piece>& pieces,
                              const std::vector<std::string>& files, const char* real);

/// A .vtm file, for pieces that leave holes.
std::string multiblock_index(const std::vector<std::string>& files);

struct Instant {
  double time = 0;  ///< s
  std::string file;
};

/// A .pvd file.
std::string series_index(const std::vector<Instant>& instants);

}  // namespace bora
