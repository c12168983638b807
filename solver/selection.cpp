#include "solver/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "geometry/statistics.hpp"

namespace bora {
namespace {

void bisect(const Box& box, std::int64_t most_nodes, std::vector<Box>& parts) {
  if (box.empty()) return;
  if (box.count() <= most_nodes) return parts.push_back(box);
  const Index size = box.size();
  int axis = size.z > 1 && 8 * size.z >= size.y ? 2 : 1;  // planes are contiguous, and so are rows
  if (size[axis] == 1) axis = size.z > 1 ? 2 : 0;
  Box low = box, high = box;
  low.max[axis] = high.min[axis] = box.min[axis] + size[axis] / 2;
  bisect(low, most_nodes, parts);
  bisect(high, most_nodes, parts);
}

/// Narrows `nodes` along an axis to those from `low` to `high`, in metres. `what` names them in a refusal.
void narrow(const Grid& grid, Box& nodes, int axis, double low, double high, const std::string& what) {
  constexpr double slack = 1e-6;  // of a spacing
  const double first = std::max(std::ceil((low - grid.origin[axis]) / grid.spacing - slack),
                                static_cast<double>(nodes.min[axis]));
  const double last = std::min(std::floor((high - grid.origin[axis]) / grid.spacing + slack),
                               static_cast<double>(nodes.max[axis] - 1));
  if (!(first <= last)) {
    throw InputError(fmt::format("{} holds no node. The nodes span {} = {:g} to {:g} m.", what, "xyz"[axis],
                                 grid.position(nodes.min)[axis],
                                 grid.position(nodes.max)[axis] - grid.spacing));
  }
  nodes.min[axis] = static_cast<std::int64_t>(first);
  nodes.max[axis] = static_cast<std::int64_t>(last) + 1;
}

Box nodes_in(const Grid& grid, const View& view) {
  Box nodes = grid.nodes();
  for (int axis = 0; view.box && axis < grid.dimensions; ++axis) {
    const double low = view.box->front()[axis], high = view.box->back()[axis];
    narrow(grid, nodes, axis, low, high,
           fmt::format("The box from {} = {:g} to {:g} m", "xyz"[axis], low, high));
  }
  if (!view.slice) return nodes;
  const auto [axis, position] = *view.slice;
  if (axis < 0 || axis >= grid.dimensions) {
    throw InputError(fmt::format("A slice of a {}D domain lies across {}.", grid.dimensions,
                                 grid.dimensions == 2 ? "x or y" : "x, y or z"));
  }
  narrow(grid, nodes, axis, position - grid.spacing / 2, position + grid.spacing / 2,
         fmt::format("The slice at {} = {:g} m", "xyz"[axis], position));
  nodes.max[axis] = nodes.min[axis] + 1;
  return nodes;
}

}  // namespace

Selection::Selection(const Grid& grid, const View& view) : stride(view.stride) {
  constexpr std::int64_t longest_stride = 1 << 20;
  if (stride < 1 || stride > longest_stride) {
    throw InputError(
        fmt::format("The stride of an output must be from 1 to {}, not {}.", longest_stride, stride));
  }
  const Box chosen = nodes_in(grid, view);
  first = chosen.min;
  nodes.max = (chosen.size() - Index{1, 1, 1}) / stride + Index{1, 1, 1};
  origin = grid.position(first);
  spacing = static_cast<double>(stride) * grid.spacing;
}

Box Selection::within(const Box& cells) const {
  const auto at_or_after = [&](Index cell) {
    return (upper(cell - first, {}) + (stride - 1) * Index{1, 1, 1}) / stride;
  };
  return intersect(nodes, {at_or_after(cells.min), at_or_after(cells.max)});
}

std::vector<Piece> cut_into_pieces(const Grid& grid, const Decomposition& decomposition,
                                   const Selection& selection, std::int64_t most_nodes, Seams seams) {
  const Index overlap = seams == Seams::shared ? Index{1, 1, 1} : Index{};
  std::vector<Piece> pieces;
  for (std::size_t block = 0; block < decomposition.blocks.size(); ++block) {
    std::vector<Box> parts;
    bisect(selection.within(nodes_of(grid, decomposition.blocks[block].box)), most_nodes, parts);
    for (const Box& part : parts) {
      pieces.push_back({intersect({part.min, part.max + overlap}, selection.nodes), block});
    }
  }
  return pieces;
}

}  // namespace bora
