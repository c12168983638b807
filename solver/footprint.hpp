// The memory that a plan needs, and whether it fits.
#pragma once

#include "solver/kernels.hpp"
#include "solver/plan.hpp"

namespace bora {

/// Collective. Refuses a grid that is far too large before any time goes into its geometry.
void refuse_hopeless_grid(const Plan& plan, const SchemeFacts& facts);

/// Collective. Sets the plan's number of buffers and its `device_bytes`, or throws `InputError` with the
/// largest grid that would fit.
void fit_in_memory(Plan& plan, const SchemeFacts& facts);

}  // namespace bora
