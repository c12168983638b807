// Finds where a vessel ends.
#include <algorithm>
#include <numbers>

#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_data.hpp"

namespace bora {
namespace {

/// Triangles that no crease divides.
struct Facet {
  Vec area_vector, moment;
  double area = 0;
  double perimeter = 0, folded = 0;  ///< the length of its rim, and of that part where the surface folds away
  double radius = 0;
  int triangles = 0;
  std::size_t first = 0;

  Vec centre() const { return moment / area; }
};

double cosine(double degrees) { return std::cos(degrees * std::numbers::pi / 180); }

}  // namespace

std::vector<Cap> find_caps(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const auto is_open = [&](std::size_t t) { return t >= data.own_triangles; };
  const auto normal = [&](std::size_t t) {
    const Vec area = area_vector(data.corners(t));
    return area / norm(area);
  };
  const Edges edges(data.vertices.size(), data.triangles);

  DisjointSets joined(data.triangles.size());
  edges.for_each([&](std::span<const EdgeUse> uses) {
    const std::int32_t a = uses.front().triangle, b = uses.back().triangle;
    if (uses.size() != 2 || is_open(a) != is_open(b) || data.part_of[a] != data.part_of[b]) return;
    if (is_open(a) || dot(normal(a), normal(b)) > cosine(25)) joined.join(a, b);
  });
  std::int64_t count = 0;
  const std::vector<std::int64_t> facet_of = joined.numbered(count);
  std::vector<Facet> facets(count);
  for (std::size_t t = data.triangles.size(); t-- > 0;)
    facets[facet_of[t]].area_vector += area_vector(data.corners(t));
  for (std::size_t t = data.triangles.size(); t-- > 0;) {
    Facet& facet = facets[facet_of[t]];
    const Corners corners = data.corners(t);
    // The cone over a hole that is not convex folds back on itself.
    const double area = is_open(t) ? dot(area_vector(corners), facet.area_vector) / norm(facet.area_vector)
                                   : norm(area_vector(corners));
    facet.area += area;
    facet.moment += area / 3 * (corners[0] + corners[1] + corners[2]);
    facet.first = t;
    ++facet.triangles;
  }
  edges.for_each([&](std::span<const EdgeUse> uses) {
    if (uses.size() != 2 || facet_of[uses[0].triangle] == facet_of[uses[1].triangle]) return;
    const Vec low = data.vertices[uses[0].low], high = data.vertices[uses[0].high];
    for (int side : {0, 1}) {
      Facet& facet = facets[facet_of[uses[side].triangle]];
      const Vec outwards = facet.area_vector / norm(facet.area_vector),
                wall = normal(uses[1 - side].triangle);
      const bool convex = uses[side].direction * dot(cross(outwards, wall), high - low) > 0;
      facet.perimeter += norm(high - low);
      facet.folded += convex && std::abs(dot(outwards, wall)) < cosine(35) ? norm(high - low) : 0;
      facet.radius = std::max({facet.radius, norm(low - facet.centre()), norm(high - facet.centre())});
    }
  });

  std::vector<Cap> caps;
  for (const Facet& facet : facets) {
    const bool flat = norm(facet.area_vector) > 0.98 * facet.area,
               compact = facet.area > 0.5 * facet.radius * facet.radius;
    if (!flat || !compact || !(facet.folded > 0.8 * facet.perimeter) ||
        facet.triangles < (is_open(facet.first) ? 4 : 2))
      continue;
    if (data.weight(data.shell_of[facet.first], Inside::fluid) <= 0) continue;
    const int part = data.part_of[facet.first];
    // The margin keeps the rim covered when the numbers are printed with four digits.
    caps.push_back({{facet.centre(), facet.area_vector / norm(facet.area_vector), 1.01 * facet.radius},
                    norm(facet.area_vector),
                    is_open(facet.first),
                    part < 0 ? "" : data.parts[part]});
  }
  std::ranges::stable_sort(caps, std::greater(), &Cap::area);
  return caps;
}

}  // namespace bora
