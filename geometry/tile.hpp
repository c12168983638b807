// Materials and cut links for a small box and the cells around it.
#pragma once

#include "geometry/scene.hpp"

namespace bora {

/// Calls `visit(first_cell)` for each row of cells along x.
template <class Visit>
void for_each_row(const Box& box, Visit&& visit) {
  if (!box.empty()) for_each_cell({box.min, {box.min.x + 1, box.max.y, box.max.z}}, visit);
}

class Tile {
 public:
  /// Only links along `directions` will be asked for.
  Tile(const Scene& scene, const Box& box, DirectionSet directions);

  /// Whether every cell is fluid, with no cut link between any two.
  bool is_open() const { return materials_.empty(); }
  std::int64_t count_fluid() const;
  /// Copies the materials of `part` into an array that covers `box`. The tile must not be open.
  void copy_materials(const Box& part, const Box& box, Material* materials) const;
  /// Appends the wall cells of `part`, whose neighbours must lie in the tile, with offsets in `result.box`.
  void find_links(const Box& part, BlockGeometry& result) const;

 private:
  struct View {
    const BodySurface* surface;
    std::unique_ptr<Window> window;
  };
  /// The bodies as the cells of one piece see them.
  struct Frame {
    Piece piece;
    std::vector<View> views;
  };
  struct Hit {
    Crossing crossing;
    const BodySurface* surface;
  };

  void fill(const Box& part, Material material);
  void add_body(Frame& frame, std::size_t body);
  const Frame& frame_of(Index cell) const;
  std::optional<Hit> first_hit(const Frame& frame, Index cell, int direction, double from, double to) const;
  std::optional<Hit> trace(Index cell, int direction) const;
  CutLink link_to_face(Index cell, int direction, int face) const;
  std::optional<CutLink> link(Index cell, int direction) const;

  const Scene& scene_;
  Box box_;
  DirectionSet directions_;
  std::vector<Frame> frames_;
  std::vector<Material> materials_;
  std::vector<std::uint8_t> marks_;  ///< 1 for a cell that is not fluid, or is near a surface
};

}  // namespace bora
