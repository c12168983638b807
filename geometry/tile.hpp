// Materials and cut links for a small box and the cells around it.
#pragma once

#include <bitset>

#include "geometry/scene.hpp"

namespace bora {

class GeometryTile {
 public:
  /// Only links along `directions` will be asked for.
  GeometryTile(const Scene& scene, const Box& box, DirectionSet directions);

  /// Whether every cell is fluid, with no cut link between any two. If so, ask nothing else of a part.
  bool is_open() const { return materials_.empty(); }
  std::int64_t count_fluid() const;

  // `part` lies in the tile and in `result.box`. The last two need its neighbours in the tile too.
  void copy_materials(const Box& part, BlockGeometry& result) const;
  /// Gives a patch's or a disc's material to the solid cells just behind it.
  void label_patches(const Box& part, BlockGeometry& result) const;
  /// Appends wall cells and their links.
  void find_links(const Box& part, DirectionSet directions, BlockGeometry& result) const;

 private:
  struct View {
    const Placed* body;
    std::unique_ptr<Window> window;
  };
  /// The bodies as the cells of one piece see them.
  struct Frame {
    WrappedBox piece;
    std::vector<View> views;
  };
  struct Hit : Crossing {
    const Placed* body = nullptr;
  };

  void fill(const Box& part, Material material);
  void add_body(Frame& frame, std::size_t body);
  const Frame& frame_of(Index cell) const;
  std::optional<Hit> first_hit(const Frame& frame, Index cell, int direction, double from, double to) const;
  std::optional<Hit> hit_on_seam(Index cell, int direction) const;
  std::optional<Hit> hit_beyond_mirror(Index cell, int direction, int face) const;
  std::optional<Hit> trace(Index cell, int direction) const;
  CutLink make_link(Index cell, int direction, const Hit& hit, Material otherwise = no_material) const;
  CutLink link_to_face(Index cell, int direction, int face) const;
  CutLink link_to_solid(Index cell, int direction) const;
  std::optional<CutLink> link_to_fluid(Index cell, int direction) const;
  Material pinching(std::int64_t offset, int direction) const;

  const Scene& scene_;
  Box box_;
  DirectionSet directions_;
  bool has_views_ = false;
  std::bitset<256> staircases_;  ///< the materials of voxel images in the tile
  std::array<std::int64_t, direction_count> strides_{};
  std::vector<Frame> frames_;
  std::vector<Material> materials_;
  std::vector<std::uint8_t> marks_;  ///< 1 for a cell that is not fluid, or is near a surface
};

}  // namespace bora
