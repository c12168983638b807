// The global grid, and where its cells lie in space.
#pragma once

#include <array>

#include "core/box.hpp"

namespace bora {

/// The faces of the domain. Face 2a is the low side of axis a, and 2a + 1 the high side.
enum class Face { xmin, xmax, ymin, ymax, zmin, zmax, rest };

inline constexpr std::array<const char*, 6> face_names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

/// `centred` puts a face half a spacing beyond the outermost cells. `on_faces` puts it a whole spacing beyond
/// them, on a layer of nodes that count in the statistics and the output but are not stored.
enum class Placement { centred, on_faces };

struct Grid {
  int dimensions = 3;
  Index cells{1, 1, 1};  ///< stored cells along each axis
  Vec origin;            ///< the centre of cell (0, 0, 0), m
  double spacing = 1;    ///< m
  std::array<bool, 3> periodic{};
  Placement placement = Placement::centred;

  Box box() const { return {{}, cells}; }
  Vec position(Index cell) const { return origin + spacing * cast<double>(cell); }

  /// `width` along each axis that the problem has, and zero along z in 2D.
  Index margin(std::int64_t width) const { return {width, width, dimensions == 3 ? width : 0}; }

  /// The distance from the outermost cells to a face that is not periodic, in spacings.
  double face_distance() const { return placement == Placement::centred ? 0.5 : 1.0; }

  /// The stored cells, and the nodes on the faces if there are any.
  Box nodes() const {
    Index layer = margin(placement == Placement::on_faces ? 1 : 0);
    for (int axis = 0; axis < 3; ++axis) layer[axis] *= periodic[axis] ? 0 : 1;
    return box().grown(layer);
  }

  /// The image of a cell inside the domain along each periodic axis.
  Index wrap(Index cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis]) cell[axis] = (cell[axis] % cells[axis] + cells[axis]) % cells[axis];
    }
    return cell;
  }
};

}  // namespace bora
