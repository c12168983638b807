// What a sweep is given: one pass through memory, which advances a list of tiles by one or two steps.
#pragma once

#include <array>
#include <cstdint>

#include "core/box.hpp"
#include "lattice/link_map.hpp"
#include "lattice/model_data.hpp"

namespace bora {

inline constexpr int max_steps_per_pass = 2;

/// Beside one face, the relaxation time rises quadratically between two global cell indices.
struct Sponge {
  double start = 0, face = 0;
  double rise = 0;  ///< at the face; 0 where there is no sponge
};

/// In lattice units.
struct Physics {
  double relaxation_rate = 1;
  Vec acceleration;
  std::array<Sponge, 6> sponges{};  ///< by face; none on a periodic axis
  double smagorinsky = 0;           ///< the model's constant; 0 turns it off
  ModelConstants<double> model{};
};

/// A box of cells that one GPU thread block, or one CPU thread, marches through. Its axes are the sweep's: x
/// along a row, y across the rows of a plane (one row in 2D), and z along the march.
struct Tile {
  std::int64_t first = 0;  ///< the index of its first cell
  std::int32_t row_stride = 0;
  std::uint32_t plane_segments = 0;
  Vec3<std::int32_t> size;
  /// The cells around it that are stored and may be read, counted from its first cell; `high` is inclusive.
  Vec3<std::int32_t> low, high;
  Vec3<std::int32_t> corner;  ///< its first cell in the global grid, on the grid's axes
};

struct Pass {
  const void* source = nullptr;
  void* destination = nullptr;
  LinkMapView links;
  std::array<const void*, max_steps_per_pass> corrections{};  ///< for each of its steps
  /// The number of its last step is `*batch_step + step_offset`, so that a recorded pass can be replayed.
  const std::int64_t* batch_step = nullptr;
  int step_offset = 0;
};

/// The tiles that suit a sweep.
struct TileShape {
  std::int64_t width = 0;  ///< 0 if a tile takes whole stored rows
  std::int64_t rows = 1;
  std::int64_t planes = 1;      ///< at most
  std::int64_t concurrent = 1;  ///< tiles that the device works on at once
};

}  // namespace bora
