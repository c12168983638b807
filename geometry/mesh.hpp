// Bodies given by triangles, in metres.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "geometry/body.hpp"
#include "geometry/bounds.hpp"
#include "geometry/transform.hpp"

namespace bora {

/// Three places in a list of vertices.
using Triangle = std::array<std::int32_t, 3>;

/// Triangles as a file or a program gives them, in any state of repair.
struct Soup {
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  std::vector<std::string> parts{};
  std::vector<int> part_of{};  ///< for each triangle, a place in `parts` or -1; may be empty
};

struct MeshData;

/// A mended mesh: vertices are welded, faces turned the same way, and holes closed. A cheap handle, which
/// goes wherever a body's region does.
class Mesh : public Movable<Mesh> {
 public:
  explicit Mesh(Soup soup);

  std::span<const Vec> vertices() const;
  /// Without those that close holes.
  std::span<const Triangle> triangles() const;
  const std::vector<std::string>& parts() const;
  /// A place in `parts`, or -1.
  int part_of(std::size_t triangle) const;
  /// A unit vector into the fluid. A sheet's points to one side.
  Vec normal(std::size_t triangle, Inside inside) const;
  double area(std::size_t triangle) const;  ///< m²

  const Bounds& bounds() const;
  /// In m³. Where parts overlap, each counts.
  double volume(Inside inside) const;
  /// What was mended, such as "6 holes closed, 12 faces turned". Empty if nothing was.
  std::string repairs(Inside inside) const;

  Mesh transformed(const Transform& transform) const;
  /// The same triangles as a wall of no thickness: holes stay open, and nothing is enclosed.
  Mesh as_sheet() const;

  operator std::shared_ptr<const Region>() const;
  const MeshData& data() const { return *data_; }

 private:
  explicit Mesh(std::shared_ptr<const MeshData> data) : data_(std::move(data)) {}
  std::shared_ptr<const MeshData> data_;
};

/// Reads STL, OBJ, PLY or VTP, gzipped or not. `unit` is the file's: m, cm, mm, um, in or ft.
Mesh read_mesh(const std::filesystem::path& path, const std::string& unit);

/// A flat cap or an open end.
struct Cap {
  Disc disc;          ///< centred on the cap's area, and just covering it
  double area = 0;    ///< m²
  bool open = false;  ///< whether the mesh has a hole here
  std::string part;   ///< of the mesh, if the cap lies in one
};

/// The largest comes first. Normals point out of the mesh.
std::vector<Cap> find_caps(const Mesh& mesh);

}  // namespace bora
