// Looks over a mesh file's bytes before VTK reads them.
#pragma once

#include "geometry/mesh.hpp"

namespace bora {

struct MeshOutline {
  std::vector<std::string> parts;
  std::vector<int> part_of;  ///< for each face of a text file, a place in `parts` or -1
};

// Each throws `InputError` for a file that is cut short, and rewrites the bytes in the form that VTK takes.
MeshOutline outline_stl(std::string& bytes);
MeshOutline outline_obj(std::string& bytes);
MeshOutline outline_ply(std::string& bytes);

}  // namespace bora
