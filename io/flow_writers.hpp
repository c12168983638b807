// The files that hold what is measured on bodies, openings and walls.
#pragma once

#include <memory>
#include <vector>

#include "io/writer.hpp"

namespace bora {

/// forces_<name>.csv for each force gauge, and opening_<name>.csv for each opening.
std::vector<std::unique_ptr<Writer>> make_history_writers(const Plan& plan);

/// wall_shear.pvd, a series of VTP files.
std::unique_ptr<Writer> make_wall_shear_writer(const WallShear& request);

}  // namespace bora
