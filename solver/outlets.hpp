// Sets the density at each pressure opening from the flow through all openings. docs/boundaries.md derives
// it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/plan.hpp"
#include "solver/records.hpp"

namespace bora {

/// In lattice units, with pressures as densities. Only differences of pressure drive an incompressible flow,
/// so the level that the openings share is kept off the lattice, as the `gauge`. That leaves the lattice's
/// own level free to absorb sound.
class Outlets {
 public:
  /// A value that moves linearly from one coupling to the next.
  struct Glide {
    double from = 0, to = 0;
    double at(double part) const { return from + part * (to - from); }
  };

  struct OutletState {
    Glide excess;        ///< the density less one
    double settled = 0;  ///< its slow part, over the shared level
    double stored = 0;   ///< the pressure in a Windkessel's compliance
  };

  /// All that evolves. It is the same on every rank.
  struct State {
    std::int64_t step = 0;  ///< of the last coupling
    Glide gauge;            ///< the true pressure where the lattice's density is 1
    double level = 0;       ///< the openings' mean density less one, at the next coupling
    std::vector<OutletState> outlets;
  };

  explicit Outlets(const Plan& plan);

  std::size_t size() const { return outlets_.size(); }
  Material material(std::size_t outlet) const { return outlets_[outlet].surface->material; }

  /// Called at each multiple of the plan's coupling interval, with each material's outflow.
  void couple(std::int64_t step, std::span<const double> outflows);

  // For steps from the last coupling to the next.
  double excess(std::size_t outlet, std::int64_t step) const;
  double gauge(std::int64_t step) const { return state.gauge.at(part(step)); }

  void record(Recorder& recorder);

  State state;

 private:
  struct Outlet {
    const Surface* surface = nullptr;
    double admittance = 0;  ///< the flow that a sound wave of unit density carries through it
    double share = 0;       ///< of a flow split
    double resistance = 0;  ///< to a change of flow within one interval
    double retention = 0, distal_resistance = 0;  ///< of a Windkessel's stored pressure, over one interval
  };
  /// An outlet's next density is `offset + slope * unknown`, with one unknown for all.
  struct Line {
    double offset, slope;
  };

  double part(std::int64_t step) const;
  double downstream(const Outlet& outlet, double step) const;
  Line next_excess(std::size_t outlet, double outflow, double inflow) const;

  const Plan& plan_;
  std::vector<Outlet> outlets_;
  double admittance_ = 0, absorption_ = 1;
  double start_ = 0;  ///< the pressure from which constant pressures ramp
  bool only_splits_ = true;
};

}  // namespace bora
