// What a `Geometry` holds.
#pragma once

#include "geometry/geometry.hpp"
#include "geometry/region.hpp"

namespace bora {

struct Scene {
  Grid grid;
  std::array<FaceSurface, 6> faces;
  std::vector<BodySurface> bodies;
  std::vector<std::shared_ptr<const Raster>> rasters;  ///< one for each body

  /// The face that owns a cell outside the domain, or -1 for a cell inside it or past periodic faces only.
  int face_beyond(Index cell) const;
};

/// A part of a box, and where its cells lie once periodic faces are wrapped.
struct Piece {
  Box box;
  Index shift;  ///< whole periods to add
};

/// Cuts a box at the domain's faces and their periodic images, and into lengths of at most `longest`.
/// The pieces come with x varying fastest.
std::vector<Piece> cut_into_pieces(const Grid& grid, const Box& box, std::int64_t longest);

}  // namespace bora
