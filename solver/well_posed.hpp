// Refuses sets of boundaries that no incompressible flow can meet, or that leave the flow undecided.
#pragma once

#include <vector>

#include "geometry/components.hpp"
#include "solver/surfaces.hpp"

namespace bora {

/// The surfaces have their facts. Throws `InputError`.
void require_well_posed(const std::vector<Surface>& surfaces, const std::vector<Component>& components);

}  // namespace bora
