// Weighted least-squares polynomials through scattered points.
#pragma once

#include <vector>

#include "core/vec.hpp"

namespace bora {

enum class Fit { linear, quadratic };

/// The weights that give the polynomial's value at the origin from its values at `offsets`, in spacings.
/// `nearness(offset)` says how much each of those counts. There must be at least one.
std::vector<double> fit_weights(const std::vector<Vec>& offsets, Fit fit, double (*nearness)(Vec));

}  // namespace bora
