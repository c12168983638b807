#include "geometry/scene.hpp"

#include <algorithm>

namespace bora {

int Scene::face_beyond(Index cell) const {
  int owner = -1;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.periodic[axis] || (cell[axis] >= 0 && cell[axis] < grid.cells[axis])) continue;
    const int face = 2 * axis + (cell[axis] < 0 ? 0 : 1);
    const auto rank = [&](int f) { return std::pair(faces[f].precedence, -faces[f].material); };
    if (owner < 0 || rank(face) > rank(owner)) owner = face;
  }
  return owner;
}

std::vector<Piece> cut_into_pieces(const Grid& grid, const Box& box, std::int64_t longest) {
  if (box.empty()) return {};
  std::array<std::vector<std::int64_t>, 3> cuts;
  Index count;
  for (int axis = 0; axis < 3; ++axis) {
    cuts[axis] = {box.min[axis]};
    for (Index at = box.min; at[axis] < box.max[axis]; cuts[axis].push_back(at[axis])) {
      const std::int64_t wrapped = grid.wrap(at)[axis], size = grid.cells[axis];
      std::int64_t length = box.max[axis] - at[axis];
      if (wrapped < size) length = std::min(length, (wrapped < 0 ? 0 : size) - wrapped);
      const std::int64_t parts = (length - 1) / longest + 1;
      at[axis] += (length - 1) / parts + 1;
      ++count[axis];
    }
  }
  std::vector<Piece> pieces;
  for_each_cell({{}, count}, [&](Index n) {
    const Index min{cuts[0][n.x], cuts[1][n.y], cuts[2][n.z]};
    pieces.push_back({{min, {cuts[0][n.x + 1], cuts[1][n.y + 1], cuts[2][n.z + 1]}}, grid.wrap(min) - min});
  });
  return pieces;
}

}  // namespace bora
