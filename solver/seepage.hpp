// Makes good the mass that a vessel's interpolated walls leak.
#pragma once

#include <bitset>
#include <span>

#include "boundary/link.hpp"
#include "solver/plan.hpp"
#include "solver/records.hpp"

namespace bora {

/// The leak is of second order, but a vessel has far more wall than opening. Cancelling it cell by cell would
/// spoil the walls' accuracy, so the whole wall lets fluid in at one tiny speed instead.
class Seepage {
 public:
  explicit Seepage(const Plan& plan);

  /// The interpolated walls at rest of a body that encloses the fluid, if that has an outlet.
  const std::bitset<256>& walls() const { return walls_; }
  /// Into the fluid, in cells per step.
  double speed() const { return speed_; }

  /// Takes each material's load.
  void adjust(std::span<const Load> loads);
  void record(Recorder& recorder);

 private:
  std::bitset<256> walls_;
  double links_ = 0, speed_ = 0;
};

}  // namespace bora
