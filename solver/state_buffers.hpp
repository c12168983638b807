// The two places between which a pass moves the state.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/device.hpp"
#include "lattice/arena.hpp"
#include "lattice/pass.hpp"

namespace bora {

/// With two buffers the places are apart. With one they overlap in all but one slab, so a pass must go slab
/// by slab and write each into the room that the last one left: downwards from side 0, and upwards from
/// side 1.
class StateBuffers {
 public:
  StateBuffers(Device device, const Arena& arena, int buffers, std::int64_t cell_bytes)
      : memory_(memory_of(device), static_cast<std::size_t>(cells_needed(arena, buffers) * cell_bytes)),
        shift_bytes_(shift(arena, buffers) * cell_bytes) {}

  /// The most cells in a slab: an eighth of them, or up to a fifth on a small grid, where thin slabs are
  /// slow.
  static std::int64_t slab_cells(const Arena& arena) {
    const std::int64_t plane = std::max<std::int64_t>(arena.largest_plane(), 1);
    return (std::clamp<std::int64_t>(1 << 23, arena.cells / 8, arena.cells / 5) / plane + 1) * plane;
  }

  static std::int64_t cells_needed(const Arena& arena, int buffers) {
    return arena.cells + shift(arena, buffers);
  }

  void* side(int which) const { return memory_.data() + which * shift_bytes_; }
  std::size_t bytes() const { return memory_.bytes(); }

 private:
  static std::int64_t shift(const Arena& arena, int buffers) {
    if (buffers == 2) return arena.cells;
    return std::min(arena.cells, slab_cells(arena) + max_steps_per_pass * arena.largest_plane());
  }

  Buffer<std::byte> memory_;
  std::int64_t shift_bytes_;
};

}  // namespace bora
