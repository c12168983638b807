// Tells when a flow has stopped changing, from a sample of its cells that is the same on any decomposition.
#pragma once

#include <deque>
#include <vector>

#include "solver/records.hpp"
#include "solver/subdomain.hpp"

namespace bora {

/// Compares the velocity, and any temperature, at steps that lie a tenth apart. A window that grows with the
/// run outlasts every transient, where one of fixed length would take a slow drift for a steady state.
class Steadiness {
 public:
  Steadiness(Subdomain& subdomain, std::int64_t fluid_cells);

  /// Collective. Takes a snapshot if one is due.
  void observe(std::int64_t step);

  double change() const { return changes_.back(); }
  bool is_steady(double tolerance) const;
  /// Collective.
  void record(Recorder& recorder);

 private:
  Subdomain& subdomain_;
  Buffer<std::int64_t> cells_;
  std::vector<std::int64_t> places_;  ///< of those cells in the whole grid
  std::vector<Vec> velocities_;
  std::vector<double> scalars_;  ///< zero without a heat model
  std::int64_t last_step_ = -1;
  std::deque<double> changes_;  ///< the last three
  double noise_ = 0;            ///< the largest change that rounding alone could explain
};

}  // namespace bora
