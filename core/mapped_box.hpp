// Boxes of cells as they lie in memory, in pieces that one GPU thread block or one CPU thread works through.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/box.hpp"

namespace bora {

/// Where the cells of the global grid lie in an array. Neighbours along x are adjacent.
struct Addressing {
  std::int64_t zero = 0;  ///< where global cell (0, 0, 0) would be
  std::int64_t stride_y = 0, stride_z = 0;

  constexpr std::int64_t operator()(Index cell) const {
    return zero + cell.x + cell.y * stride_y + cell.z * stride_z;
  }

  /// The cells of `box` one after another, from `first`.
  static constexpr Addressing packed(const Box& box, std::int64_t first = 0) {
    const Addressing strides{0, box.size().x, box.size().x * box.size().y};
    return {first - strides(box.min), strides.stride_y, strides.stride_z};
  }

  /// The same places, for cells whose numbers are less by `shift`.
  constexpr Addressing seen_from(Index shift) const { return {(*this)(shift), stride_y, stride_z}; }
};

/// A box of cells and their places in up to two arrays.
struct MappedBox {
  Box box;
  Addressing first{}, second{};
};

/// Appends `whole` in pieces of at most `limit` cells.
inline void split(const MappedBox& whole, std::int64_t limit, std::vector<MappedBox>& pieces) {
  if (whole.box.empty()) return;
  Index step;
  for (int axis = 0; axis < 3; ++axis) {
    step[axis] = std::clamp<std::int64_t>(limit, 1, whole.box.size()[axis]);
    limit /= step[axis];
  }
  const Box& box = whole.box;
  for (std::int64_t z = box.min.z; z < box.max.z; z += step.z) {
    for (std::int64_t y = box.min.y; y < box.max.y; y += step.y) {
      for (std::int64_t x = box.min.x; x < box.max.x; x += step.x) {
        pieces.push_back({intersect(box, Box{{}, step}.shifted({x, y, z})), whole.first, whole.second});
      }
    }
  }
}

}  // namespace bora
