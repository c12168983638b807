// The pieces that the fluid falls into.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "core/communicator.hpp"
#include "geometry/disjoint_sets.hpp"
#include "geometry/geometry.hpp"

namespace bora {

/// Fluid cells that uncut links join.
struct Component {
  std::int64_t cells = 0;
  Box box;                     ///< around its cells
  Index first;                 ///< the cell that comes first in the grid
  std::bitset<256> materials;  ///< of the surfaces that it touches
  /// Whether it leads from face to face along each axis or, if the axis is periodic, on for ever.
  std::array<bool, 3> spans{};
};

/// Cells that follow one another along x.
struct CellRun {
  Index first;
  std::int64_t length = 0;
};

/// Holds only the ends of runs of fluid cells, so its memory follows the walls' area.
class ComponentFinder {
 public:
  ComponentFinder(const Grid& grid, DirectionSet directions);

  /// `part` lies within the domain and `block.box`. The parts of all ranks are disjoint, and hold all fluid.
  /// Safe to call from several threads.
  void add(const Box& part, const BlockGeometry& block);
  /// Collective, and called once. The largest comes first. The same whatever the parts are.
  std::vector<Component> total(const Communicator& communicator);
  /// After `total`: visits this rank's runs, each with its component's place in the result.
  void for_each_run(const std::function<void(const CellRun&, std::size_t component)>& visit) const;

 private:
  struct Span {
    std::int32_t begin, end;  ///< along x, from the part's first cell
    std::int64_t piece;       ///< a place in `pieces_`
  };
  struct Part {
    Box box;
    std::vector<std::int64_t> row_starts;  ///< in `spans`
    std::vector<Span> spans;
  };
  /// Cells outside a part that one of its pieces has uncut links to. They may lie past a periodic face.
  struct Reach {
    CellRun cells;
    std::int64_t piece;
  };
  /// Two pieces that touch, and the whole periods between them, in cells.
  using Join = std::array<std::int64_t, 5>;

  template <class Visit>
  static void for_each_span(const Part& part, const CellRun& cells, Visit&& visit);
  template <class Visit>
  static void for_each_span(const Part& part, Visit&& visit);
  static Part find_spans(const Box& box, const BlockGeometry& block);
  std::vector<Reach> join_spans(const Part& part, const BlockGeometry& block, DisjointSets& sets) const;
  static void merge_reaches(std::vector<Reach>& reaches);
  std::vector<Reach> resolve(const std::vector<Reach>& reaches, std::int64_t first_piece,
                             std::set<Join>& joins) const;

  Grid grid_;
  DirectionSet directions_;
  std::mutex mutex_;
  std::vector<Part> parts_;
  std::map<std::array<std::int64_t, 3>, std::vector<std::size_t>> parts_by_place_;
  std::vector<Component> pieces_;  ///< components within one part
  std::vector<Reach> reaches_;
  std::vector<std::size_t> component_of_;  ///< for each piece
};

}  // namespace bora
