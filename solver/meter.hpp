// Measures forces and flow rates on the device.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/readings.hpp"
#include "solver/subdomain.hpp"

namespace bora {

class Meter {
 public:
  explicit Meter(Subdomain& subdomain);

  /// Collective. Sums over all ranks, by material: for the openings, and for the walls too if asked.
  /// `zero_excess` is the density less one at which the gauge pressure is zero.
  std::vector<Load> loads(std::int64_t step, double zero_excess, bool with_walls);

  Readings in_si_units(const std::vector<Load>& loads, std::int64_t step, double zero_excess) const;

 private:
  Subdomain& subdomain_;
  Buffer<MeasuredCell> cells_;
  Buffer<MappedBox> pieces_;         ///< the openings' come first
  std::vector<Material> materials_;  ///< of each piece
  std::size_t opening_pieces_ = 0;
  Buffer<Load> partial_loads_, downloaded_;
  double quantum_ = 1;
};

}  // namespace bora
