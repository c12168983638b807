// Turns a rank's geometry into the link map that the sweeps read, and the lists that the rules work through.
#pragma once

#include <bitset>
#include <functional>
#include <utility>
#include <vector>

#include "boundary/link.hpp"
#include "geometry/geometry.hpp"
#include "lattice/arena.hpp"
#include "lattice/link_map.hpp"

namespace bora {

/// Gives a cut link of a global cell its rule.
using LinkMaker = std::function<Link(Index cell, const CutLink& cut)>;

struct LinkTable {
  /// `changing` marks the materials whose factor changes with time.
  LinkTable(LinkMaker make_link, const std::bitset<256>& changing, int march)
      : make_link_(std::move(make_link)), changing_(changing), march_(march) {}

  /// Takes whole planes of a block's stored box. Planes come in the order in which they lie in the arena.
  void add(const StoredBlock& block, const BlockGeometry& planes);

  /// The steppable cells whose state the rules read, each once.
  std::vector<ListedCell> cells_read() const;

  LinkMap map;
  std::vector<Link> links;
  std::vector<BoundaryCell> steady;   ///< cells whose correction is the same at every step
  std::vector<BoundaryCell> varying;  ///< the others

 private:
  /// Lists the cell if it needs a correction, and returns its word.
  LinkWord add_cell(const StoredBlock& block, const BlockGeometry& planes, const WallCell& wall);

  LinkMaker make_link_;
  std::bitset<256> changing_;
  int march_;
  std::vector<std::pair<ListedCell, DirectionSet>> readers_;
};

}  // namespace bora
