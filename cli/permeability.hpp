// `bora permeability`: a voxel image in, its permeability out.
#pragma once

#include "cli/command.hpp"

namespace bora {

Command add_permeability(CommandLine& parent);

}  // namespace bora
