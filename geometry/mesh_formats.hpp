// Turns the bytes of a mesh file into triangles. Each function throws `InputError` with the cause.
// VTK reads VTP only: its other readers drop the names of parts, take truncated files, and crash on some
// damaged ones.
#pragma once

#include <map>
#include <string_view>

#include "geometry/mesh.hpp"

namespace bora {

Soup parse_stl(std::string_view bytes);
Soup parse_obj(std::string_view bytes);
Soup parse_ply(std::string_view bytes);

/// Collects faces with any number of corners. Parts are numbered in the order of their first faces.
class SoupBuilder {
 public:
  /// The faces that follow belong to this part, or to none if the name is empty.
  void start_part(std::string_view name);
  /// Places in `vertices`, which may be filled later.
  void add_face(std::span<const std::int64_t> corners);
  /// Cuts the faces into triangles.
  Soup finish() &&;

  std::vector<Vec> vertices;

 private:
  Soup soup_;
  std::vector<std::int32_t> corners_;
  std::vector<std::pair<std::int32_t, int>> faces_;  ///< the number of corners, and the part
  std::string part_name_;
  int part_ = -1;
  std::map<std::string, int> part_numbers_;
};

}  // namespace bora
