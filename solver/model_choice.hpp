// Checks a set-up's models, settles what it leaves open, and turns them into what the kernels take.
#pragma once

#include <string>
#include <vector>

#include "solver/kernels.hpp"
#include "solver/plan.hpp"

namespace bora {

/// Past this U Δx / ν, a flow without a turbulence model is noise even if it stays finite.
inline constexpr double largest_resolved_cell_reynolds = 600;

/// Leaves no model `automatic`, and gives a non-Newtonian fluid its viscosity at the scales' shear rate.
/// Throws `InputError` for a number that is out of range, or models that have no kernels together. Returns a
/// note on each model in use.
std::vector<std::string> settle_models(Setup& setup, Lattice lattice, Precision precision);

/// The set-up's, or else the model's usual one.
double constant_of(const Turbulence& turbulence);

KernelModel kernel_model(const Setup& setup);

/// Adds the models' constants.
void add_models(const Plan& plan, KernelRequest& request);

/// The pressure over the density that a stream may lose in its porous zones, m²/s².
double porous_loss(const Setup& setup, Vec stream);

}  // namespace bora
