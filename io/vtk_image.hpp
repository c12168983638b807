// Writes a box of fields as a .vti file.
#pragma once

#include <filesystem>

#include "solver/simulation.hpp"

namespace bora {

/// Extents count from the grid's first node. Throws `MachineError`. `Real` is float or double.
template <class Real>
void write_image(const std::filesystem::path& path, const Grid& grid, Fields<Real> fields);

}  // namespace bora
