// The facts of a set-up that a checkpoint records, and that a run must share in order to go on from it.
#pragma once

#include <map>
#include <string>

#include "io/hdf5_file.hpp"
#include "solver/plan.hpp"

namespace bora {

/// A model that is off adds no fact, so that checkpoints from before it existed still match.
using SetupFacts = std::map<std::string, Hdf5File::Attribute>;

SetupFacts facts_of(const Plan& plan);

/// The first difference, such as "viscosity is 0.001 there, and 0.002 here"; empty if there is none.
std::string mismatch(const SetupFacts& stored, const SetupFacts& current);

}  // namespace bora
