// Goes over the links of openings and moving walls, for their areas, speeds and flow rates on the grid.
#pragma once

#include <vector>

#include "geometry/survey.hpp"
#include "solver/surfaces.hpp"

namespace bora {

/// Times, in seconds, at which to look for a signal's extremes: one period, or else some hundreds of the
/// scales' time. They do not depend on when a run ends, because the time step must not.
std::vector<double> trial_times(const Signal& signal, const Scales& scales);

/// Collective, with the same result to the bit on any number of ranks. Fills in each surface's facts, and
/// turns each `FlowRate` into an `Inlet`. Throws `InputError` for an opening that no fluid touches.
void find_facts(std::vector<Surface>& surfaces, const Geometry& geometry, const GeometryReport& report,
                Lattice lattice, const Scales& scales, const Communicator& communicator);

DirectionSet directions_of(Lattice lattice);

}  // namespace bora
