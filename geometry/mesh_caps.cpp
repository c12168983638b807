// Finds where a vessel ends.
#include <algorithm>
#include <map>

#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_data.hpp"

namespace bora {
namespace {

/// Triangles that no crease divides.
struct Facet {
  std::vector<std::size_t> triangles;
  Vec area_vector, moment;
  double area = 0, open_area = 0;
};

/// Each triangle's unit normal. A hole has one for all of its cone, which is zero if it is only a crack.
std::vector<Vec> normals_of(const MeshData& mesh) {
  std::map<std::int32_t, std::pair<Vec, double>> holes;  // by apex: area and perimeter
  for (std::size_t t = mesh.own_triangles; t < mesh.triangles.size(); ++t) {
    const Corners corners = mesh.corners(t);
    holes[mesh.triangles[t][0]].first += area_vector(corners);
    holes[mesh.triangles[t][0]].second += norm(corners[2] - corners[1]);
  }
  std::vector<Vec> normals;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto [area, perimeter] =
        t < mesh.own_triangles ? std::pair(area_vector(mesh.corners(t)), 0.0) : holes[mesh.triangles[t][0]];
    normals.push_back(norm(area) > 0.02 * perimeter * perimeter ? area / norm(area)
                                                                : Vec{});  // a circle has 0.08
  }
  return normals;
}

std::vector<Facet> find_facets(const MeshData& mesh, const std::vector<Vec>& normals) {
  constexpr double smooth = 0.9;  // the cosine of 26°
  DisjointSets joined(mesh.triangles.size());
  Edges(mesh.vertices.size(), mesh.triangles).for_each([&](std::span<const EdgeUse> uses) {
    const std::int32_t a = uses.front().triangle, b = uses.back().triangle;
    const bool one_part = mesh.part_of[a] == mesh.part_of[b] || mesh.part_of[b] < 0;
    if (uses.size() == 2 && one_part && dot(normals[a], normals[b]) > smooth) joined.join(a, b);
  });
  std::int64_t count = 0;
  const std::vector<std::int64_t> facet_of = joined.numbered(count);
  std::vector<Facet> facets(count);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    Facet& facet = facets[facet_of[t]];
    const Corners corners = mesh.corners(t);
    const double area = dot(area_vector(corners), normals[t]);  // a cone may fold back on itself
    facet.triangles.push_back(t);
    facet.area_vector += area * normals[t];
    facet.area += area;
    facet.open_area += t < mesh.own_triangles ? 0 : area;
    facet.moment += area / 3 * (corners[0] + corners[1] + corners[2]);
  }
  return facets;
}

/// Whether the surface falls away steeply behind a facet, all round it. This goes by shared vertices, since
/// caps that were added afterwards often share few edges with the wall.
bool is_end(const MeshData& mesh, const std::vector<Vec>& normals, const Facet& facet, const Disc& disc) {
  std::vector<std::int32_t> vertices;
  for (std::size_t t : facet.triangles)
    vertices.insert(vertices.end(), mesh.triangles[t].begin(), mesh.triangles[t].end());
  std::ranges::sort(vertices);
  double around = 0, behind = 0, slant = 0;
  mesh.tree.find_in(Bounds{disc.centre, disc.centre}.grown(disc.radius), [&](std::size_t t) {
    if (t >= mesh.own_triangles || std::ranges::binary_search(facet.triangles, t)) return false;
    const Corners corners = mesh.corners(t);
    for (int n = 0; n < 3; ++n) {
      if (!std::ranges::binary_search(vertices, mesh.triangles[t][n])) continue;
      const Vec a = corners[(n + 1) % 3] - corners[n], b = corners[(n + 2) % 3] - corners[n];
      const double angle = std::atan2(norm(cross(a, b)), dot(a, b));
      around += angle;
      behind += dot(a + b, disc.normal) < 0 ? angle : 0;
      slant += angle * std::abs(dot(normals[t], disc.normal));
    }
    return false;
  });
  return behind > 0.75 * around && slant < 0.5 * around;  // a pipe cut at 45° has 0.45
}

}  // namespace

std::vector<Cap> find_caps(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const std::vector<Vec> normals = normals_of(data);
  std::vector<Cap> caps;
  for (const Facet& facet : find_facets(data, normals)) {
    const std::size_t first = facet.triangles[0];
    const double area = norm(facet.area_vector);
    if (facet.triangles.size() < 2 || !(area > 0.98 * facet.area) ||
        data.weight(data.shell_of[first], Inside::fluid) <= 0)
      continue;
    Disc disc{facet.moment / facet.area, facet.area_vector / area};
    for (std::size_t t : facet.triangles) {
      // The margin keeps the rim covered when the numbers are rounded.
      for (Vec corner : data.corners(t))
        disc.radius = std::max(disc.radius, 1.01 * norm(corner - disc.centre));
    }
    if (area < disc.radius * disc.radius || !is_end(data, normals, facet, disc)) continue;  // a circle has π
    const int part = data.part_of[first];
    caps.push_back({disc, area, facet.open_area > 0.5 * facet.area, part < 0 ? "" : data.parts[part]});
  }
  std::ranges::stable_sort(caps, std::greater(), &Cap::area);
  return caps;
}

}  // namespace bora
