// The plain data that the kernels of lattice/output_kernels.hpp take.
#pragma once

#include <array>
#include <cstdint>

#include "core/mapped_box.hpp"
#include "core/quantity.hpp"
#include "lattice/link_map.hpp"

namespace bora {

/// The cells that one block owns.
struct OwnedCells {
  const void* field = nullptr;
  LinkMapView links;
  Box box;
  Addressing at;
  double zero_excess = 0;  ///< where the gauge pressure is zero
  /// `average_count` numbers for each cell of `box` in turn, in lattice units and the kernels' precision.
  void* averages = nullptr;
};

/// The mean velocity, the mean excess density, and the velocity's covariances: those on the diagonal, and
/// then xy, yz and xz.
constexpr int average_count(int dimensions) { return dimensions + 1 + dimensions * (dimensions + 1) / 2; }

/// Evenly spaced nodes, and arrays for their values.
struct NodeRequest {
  Index first;  ///< in the global grid
  std::int64_t stride = 1;
  Vec3<std::uint32_t> size;
  Addressing to;  ///< in the arrays, of nodes counted from `first`
  /// By `Quantity`, and null where it is not wanted.
  std::array<void*, quantity_table.size()> arrays{};
  bool doubles = false;
  double velocity_unit = 1, pressure_unit = 1, rate_unit = 1;
  double viscosity_unit = 1, reference_temperature = 0;
};

}  // namespace bora
