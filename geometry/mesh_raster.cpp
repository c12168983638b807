// Puts a mesh on a grid. Lengths here are in cells.
#include <fmt/format.h>

#include "core/error.hpp"
#include "geometry/lattice_lines.hpp"
#include "geometry/mesh_data.hpp"
#include "geometry/scene.hpp"

namespace bora {
namespace {

// Vertices move to multiples of `quantum` and lie within `farthest`, so their sums and differences are exact.
constexpr double quantum = 0x1p-26, farthest = 0x1p24;
/// How far `snapped` may move a vertex.
constexpr double slack = 0.01;

/// The grid with its plane moved just into a mesh that starts or ends there.
Grid section_through(const Bounds& bounds, Grid grid) {
  const double inset = 1e-4 * bounds.size().z;
  if (!(inset > 0) || bounds.min.z - inset > grid.origin.z || bounds.max.z + inset < grid.origin.z) {
    throw InputError(
        fmt::format("A 2D problem takes a mesh's section by the plane z = 0, but this mesh reaches from "
                    "z = {:g} to {:g} m. Give it a thickness across that plane.",
                    bounds.min.z, bounds.max.z));
  }
  grid.origin.z = std::clamp(grid.origin.z, bounds.min.z + inset, bounds.max.z - inset);
  return grid;
}

class MeshRaster final : public Raster {
 public:
  MeshRaster(const Mesh& mesh, const Grid& grid, Inside inside)
      : mesh_(mesh),
        data_(mesh.data()),
        grid_(grid.dimensions == 2 ? section_through(mesh.bounds(), grid) : grid),
        inside_(inside) {
    int outer_shells = 0;
    for (int shell = 0; shell < std::ssize(data_.shells); ++shell) {
      weights_.push_back(data_.weight(shell, inside));
      outer_shells += weights_.back() > 0 ? 1 : 0;
    }
    may_overlap_ = inside == Inside::fluid && outer_shells > 1;
    vertices_.reserve(data_.vertices.size());
    for (Vec vertex : data_.vertices) vertices_.push_back(snapped((vertex - grid_.origin) / grid_.spacing));
  }

  Window::State cover(const Box& box) const override {
    if (find_near(box, [](std::int32_t, const Corners&) { return true; })) return Window::near;
    return is_solid(winding_at(cast<double>(box.min))) ? Window::solid : Window::clear;
  }

  std::unique_ptr<Window> window(const Box& box, DirectionSet directions) const override;

  bool meets(Vec from, Vec to, const Filter& accept) const override {
    const Vec step = to - from, along = step / norm(step), u = perpendicular(along), v = cross(along, u);
    const auto seen = [&](Vec point) {
      return Vec{dot(point - from, u), dot(point - from, v), dot(point - from, along)};
    };
    const auto magnitudes = [](Vec a) { return upper(a, -a); };
    const auto near_line = [&](const Bounds& node) {
      const Vec centre = seen((node.centre() - grid_.origin) / grid_.spacing);
      const Vec half = node.size() / (2 * grid_.spacing) + Vec{slack, slack, slack};
      return std::abs(centre.x) <= dot(half, magnitudes(u)) && std::abs(centre.y) <= dot(half, magnitudes(v));
    };
    return data_.tree.find(near_line, [&](std::int32_t t) {
      const Corners c = corners(t);
      const auto hit = exists(t) ? pierce({seen(c[0]), seen(c[1]), seen(c[2])}, 0, 0) : std::nullopt;
      return hit && hit->z >= 0 && hit->z <= norm(step) && accept(from + hit->z * along, part(t));
    });
  }

  Corners corners(std::int32_t t) const { return corners_of(vertices_, data_.triangles[t]); }
  int part(std::int32_t t) const { return data_.part_of[t]; }
  bool is_own(std::int32_t t) const { return static_cast<std::size_t>(t) < data_.own_triangles; }

  /// Calls `visit(triangle, corners)`, until it returns true, for the triangles that links of the box may
  /// meet.
  template <class Visit>
  bool find_near(const Box& box, const Visit& visit) const {
    const Box reach = box.grown(grid_.margin(1));
    const Bounds bounds =
        Bounds{cast<double>(reach.min), cast<double>(reach.max) - Vec{1, 1, 1}}.grown(slack);
    return data_.tree.find_in(in_metres(bounds), [&](std::int32_t t) {
      const Corners c = corners(t);
      if (!exists(t) || intersect(bounds_of(c), bounds).empty()) return false;
      const Vec normal = area_vector(c);
      const double room = 0.5 * dot(upper(normal, -normal), bounds.size());
      return std::abs(dot(normal, bounds.centre() - c[0])) <= room && visit(t, c);
    });
  }

  /// Whether a point of a triangle has fluid on both sides, because it lies within another part.
  bool is_buried(std::int32_t t, Vec point) const {
    if (!may_overlap_ || weight(t) <= 0) return false;
    const Vec normal = area_vector(corners(t));
    return winding_at(point + 1e-3 / norm(normal) * normal) > 0;
  }

  /// Counts crossings along each row from far to the left.
  void mark_solid(Window& window) const {
    const Box& box = window.box;
    std::vector<int> changes(box.count());
    const LatticeLines rows(direction_of(1, 0, 0), box);
    Bounds beam{cast<double>(box.min), cast<double>(box.max)};
    beam.min.x = -farthest;
    data_.tree.find_in(in_metres(beam), [&](std::int32_t t) {
      if (weight(t) == 0) return false;
      rows.for_each_piercing(corners(t), [&](std::int64_t y, std::int64_t z, const Piercing& hit) {
        const auto x = std::max(static_cast<std::int64_t>(std::floor(on_cell(hit.z))) + 1, box.min.x);
        if ((hit.sides & 1) && x < box.max.x) changes[box.offset({x, y, z})] -= weight(t) * hit.facing;
      });
      return false;
    });
    for (std::int64_t row = 0; row < box.count(); row += box.size().x) {
      int winding = 0;
      for (std::int64_t n = row; n < row + box.size().x; ++n) {
        winding += changes[n];
        if (is_solid(winding)) window.states[n] = Window::solid;
      }
    }
  }

  /// A place along a line, moved onto a cell's centre if only round-off is between them.
  static double on_cell(double z) { return std::abs(z - std::rint(z)) < 1e-7 ? std::rint(z) : z; }

 private:
  int weight(std::int32_t t) const { return weights_[data_.shell_of[t]]; }
  /// The holes of a sheet stay open.
  bool exists(std::int32_t t) const { return is_own(t) || weight(t) != 0; }
  bool is_solid(int winding) const { return (winding > 0) == (inside_ == Inside::solid); }

  Bounds in_metres(const Bounds& cells) const {
    const Bounds wide = cells.grown(2 * slack);
    return {grid_.origin + grid_.spacing * wide.min, grid_.origin + grid_.spacing * wide.max};
  }

  /// What was meant to lie on a plane of cells, or half-way between two, is put there.
  Vec snapped(Vec point) const {
    const double tolerance = std::clamp(data_.round_off / grid_.spacing, 1e-6, slack);
    for (int axis = 0; axis < 3; ++axis) {
      if (!(std::abs(point[axis]) < farthest)) {
        throw InputError(fmt::format(
            "Its mesh reaches {:.3g} cells from the domain, and the limit is {:.0f}. Check its unit.",
            std::abs(point[axis]), farthest));
      }
      const double plane = std::rint(2 * point[axis]) / 2;
      const bool on_plane = axis < grid_.dimensions && std::abs(point[axis] - plane) <= tolerance;
      point[axis] = on_plane ? plane : std::rint(point[axis] / quantum) * quantum;
    }
    return point;
  }

  int winding_at(Vec point) const {
    int winding = 0;
    data_.tree.find_in(in_metres({{point.x, point.y, -farthest}, point}), [&](std::int32_t t) {
      winding += weight(t) * winding_from(corners(t), point);
      return false;
    });
    return winding;
  }

  Mesh mesh_;
  const MeshData& data_;
  Grid grid_;
  Inside inside_;
  std::vector<Vec> vertices_;
  std::vector<int> weights_;  ///< for each shell
  bool may_overlap_ = false;
};

/// Every crossing of every link that starts or ends in the box.
class MeshWindow final : public Window {
 public:
  MeshWindow(const MeshRaster& raster, const Box& cells, DirectionSet directions, int dimensions)
      : Window(cells), raster_(raster), starts_(cells.grown({1, 1, 1})), last_hit_(starts_.count(), -1) {
    raster.mark_solid(*this);
    std::vector<std::pair<int, LatticeLines>> families;
    // The axes alone decide which cells lie on the surface, whatever links are asked for.
    const DirectionSet axes = axis_directions(dimensions);
    for_each_in(directions | axes, [&](int d) {
      if (d > rest_direction) families.emplace_back(d, LatticeLines(d, cells));
    });
    raster.find_near(cells, [&](std::int32_t t, const Corners& corners) {
      for (const auto& family : families) {
        const int d = family.first;
        family.second.for_each_piercing(corners, [&](std::int64_t x, std::int64_t y, const Piercing& hit) {
          const double z = MeshRaster::on_cell(hit.z), whole = std::floor(z);
          const Index cell = family.second.cell(x, y, static_cast<std::int64_t>(whole));
          if (!starts_.contains(cell)) return;
          if (raster.is_buried(t, cast<double>(cell) + (z - whole) * cast<double>(step_of(d)))) return;
          const auto sides = static_cast<std::uint8_t>(raster.is_own(t) ? hit.sides : 0);
          add(cell, {z - whole, t, 0, static_cast<std::uint8_t>(d), sides});
          if (z != whole) return;
          add(cell - step_of(d), {1, t, 0, static_cast<std::uint8_t>(d), sides});
          if (raster.is_own(t) && (axes >> d & 1) && box.contains(cell)) state(cell) = solid;
        });
      }
      return false;
    });
  }

  std::optional<Crossing> first_crossing(Index cell, int direction, double from, double to) const override {
    const bool forward = direction > rest_direction;
    const Index start = forward ? cell : cell + step_of(direction);
    // The first of all, the first that each of the two nudged lines meets, and the first in a closed hole.
    using Place = std::pair<double, std::int32_t>;
    const Place none{infinity, 0};
    Place any = none, left = none, right = none, mended = none;
    for (std::int32_t n = last_hit_[starts_.offset(start)]; n >= 0; n = hits_[n].previous) {
      const Hit& hit = hits_[n];
      if (hit.direction != (forward ? direction : opposite(direction))) continue;
      const Place place{forward ? hit.fraction : 1 - hit.fraction, hit.triangle};
      if (place.first < from || place.first > to) continue;
      any = std::min(any, place);
      if (!raster_.is_own(hit.triangle)) mended = std::min(mended, place);
      if (hit.sides & 1) left = std::min(left, place);
      if (hit.sides & 2) right = std::min(right, place);
    }
    if (any == none) return {};
    const bool firm = std::max(left, right) != none;
    const auto [fraction, triangle] = firm ? std::min(mended, std::max(left, right)) : any;
    return Crossing{fraction, area_vector(raster_.corners(triangle)), raster_.part(triangle), firm};
  }

 private:
  /// On the link that leaves a cell along a direction above `rest_direction`.
  struct Hit {
    double fraction;
    std::int32_t triangle, previous;
    std::uint8_t direction, sides;
  };

  void add(Index cell, Hit hit) {
    const Index next = cell + step_of(hit.direction);
    if (!box.contains(cell) && !box.contains(next)) return;
    for (Index end : {cell, next}) {
      if (box.contains(end) && state(end) == clear) state(end) = near;
    }
    std::int32_t& last = last_hit_[starts_.offset(cell)];
    hit.previous = last;
    last = static_cast<std::int32_t>(hits_.size());
    hits_.push_back(hit);
  }

  const MeshRaster& raster_;
  Box starts_;
  std::vector<std::int32_t> last_hit_;  ///< for each cell of `starts_`
  std::vector<Hit> hits_;
};

std::unique_ptr<Window> MeshRaster::window(const Box& box, DirectionSet directions) const {
  return std::make_unique<MeshWindow>(*this, box, directions, grid_.dimensions);
}

}  // namespace

std::unique_ptr<Raster> rasterise(const Mesh& mesh, const Grid& grid, Inside inside) {
  return std::make_unique<MeshRaster>(mesh, grid, inside);
}

}  // namespace bora
