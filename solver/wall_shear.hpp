// The shear stress on walls, and its statistics over a cycle.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "boundary/link.hpp"
#include "core/device.hpp"
#include "solver/records.hpp"
#include "solver/wall_facets.hpp"

namespace bora {

class Subdomain;

/// Of one facet's stress τ over a cycle.
struct ShearMean {
  Vec stress;            ///< the mean of τ, Pa
  double magnitude = 0;  ///< the mean of |τ|, Pa

  /// 0 where the stress keeps its direction, and 0.5 where its mean vanishes (He and Ku 1996).
  double oscillatory_index() const { return magnitude > 0 ? (1 - norm(stress) / magnitude) / 2 : 0; }
};

/// The stress of the cells near each facet is fitted by a linear function, and that is read at the wall.
/// Every rank has the results for all facets.
class ShearMeter {
 public:
  /// Collective. The set-up has a `WallShear`.
  explicit ShearMeter(Subdomain& subdomain);

  const std::vector<WallFacet>& facets() const { return facets_; }
  /// Collective. What the fluid exerts along the wall now, Pa.
  std::vector<Vec> stresses();

  /// Over the last whole cycle. Empty before there is one, and in a flow with no cycle.
  const std::vector<ShearMean>& cycle_means() const { return means_; }
  /// Which cycle that is, from 1.
  std::int64_t cycles() const { return samples_ / samples_per_cycle_; }

  /// The step at which `observe` is next due.
  std::int64_t next_step() const;
  /// Collective.
  void observe();
  void record(Recorder& recorder);

 private:
  void find_terms();

  Subdomain& subdomain_;
  std::vector<WallFacet> facets_;
  std::vector<std::size_t> own_;  ///< the facets that have one of this rank's cells near them
  Buffer<ShearPoint> points_;     ///< one for each of those
  Buffer<ShearTerm> terms_;
  Buffer<Vec> results_;
  std::optional<double> cycle_steps_;
  std::int64_t samples_per_cycle_ = 1, samples_ = 0;
  std::vector<ShearMean> sums_, means_;
};

}  // namespace bora
