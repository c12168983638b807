// Reads a rank's state in SI units. `zero_excess` is the density, less one, at which the gauge pressure is zero.
#pragma once

#include <span>
#include <vector>

#include "solver/simulation.hpp"
#include "solver/subdomain.hpp"

namespace bora {

/// Points at which the flow can be read again and again.
class PointReader {
 public:
  PointReader(const Subdomain& subdomain, std::span<const Vec> points);

  /// Collective.
  std::vector<Sample> read(double zero_excess) const;

 private:
  struct Term {
    std::size_t point;
    double velocity, pressure;
  };

  const Subdomain& subdomain_;
  std::vector<Sample> constants_;  ///< what does not come from cells
  std::vector<Term> terms_;        ///< one for each of `cells_`
  Buffer<std::int64_t> cells_;
};

template <class Real>
Fields<Real> read_fields(const Subdomain& subdomain, const Block& block, const Box& box, double zero_excess);

}  // namespace bora
