// What a model's cells hold at the start, beyond the fluid's moments.
#pragma once

#include <vector>

#include "solver/plan.hpp"

namespace bora {

/// Whether that is the same in every cell of a uniform flow.
bool has_uniform_extras(const Setup& setup);

/// Takes the moments of each cell of a box, and returns whole states of `size` numbers.
std::vector<double> with_extras(const Plan& plan, const Box& box, std::vector<double> moments, int size);

}  // namespace bora
