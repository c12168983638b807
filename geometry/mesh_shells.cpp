// Makes closed, outward shells of welded triangles, so that a winding number tells inside from outside.
#include <algorithm>
#include <map>

#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_data.hpp"

namespace bora {
namespace {

/// Triangles that are joined by edges which no third one shares.
struct Panels {
  std::vector<std::int64_t> of;  ///< for each triangle
  std::vector<double> areas;
};

/// Turns each panel's triangles the way that most of its area faces. Marks those that it turns.
Panels orient_panels(MeshData& mesh, const Edges& edges, std::vector<bool>& turned) {
  // Member 2t is triangle t as it stands, and 2t + 1 is the same turned over.
  DisjointSets sides(2 * mesh.triangles.size());
  DisjointSets joined(mesh.triangles.size());
  edges.for_each([&](std::span<const EdgeUse> uses) {
    if (uses.size() != 2 || joined.find(uses[0].triangle) == joined.find(uses[1].triangle)) return;
    joined.join(uses[0].triangle, uses[1].triangle);
    const int clash = uses[0].direction == uses[1].direction ? 1 : 0;
    for (int side : {0, 1}) sides.join(2L * uses[0].triangle + side, 2L * uses[1].triangle + (side ^ clash));
  });
  std::int64_t count = 0;
  Panels panels{joined.numbered(count), {}};
  panels.areas.resize(count);
  std::vector<double> votes(count);
  for (std::int64_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const double area = norm(area_vector(mesh.corners(t)));
    turned[t] = sides.find(2 * t) % 2 == 1;
    panels.areas[panels.of[t]] += area;
    votes[panels.of[t]] += turned[t] ? -area : area;
  }
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    turned[t] = turned[t] != (votes[panels.of[t]] < 0);
    if (turned[t]) std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
  }
  return panels;
}

/// An edge at which some panel ends.
struct Seam {
  std::int32_t low, high;
  std::map<std::int64_t, int> panels;  ///< how often each runs from low to high, less the other way
  bool inside_a_panel = false;         ///< whether some other panel goes on across it

  int net() const {
    return std::accumulate(panels.begin(), panels.end(), 0,
                           [](int sum, auto use) { return sum + use.second; });
  }
};

std::vector<Seam> find_seams(const Edges& edges, const Panels& panels) {
  std::vector<Seam> seams;
  edges.for_each([&](std::span<const EdgeUse> uses) {
    if (uses.size() == 2 && uses[0].direction != uses[1].direction) return;
    Seam seam{uses[0].low, uses[0].high, {}};
    for (const EdgeUse& use : uses) seam.panels[panels.of[use.triangle]] += use.direction;
    seam.inside_a_panel = std::erase_if(seam.panels, [](auto use) { return use.second == 0; }) > 0;
    seams.push_back(std::move(seam));
  });
  return seams;
}

/// Finds the fins and baffles: panels that branch off a surface which is more nearly closed without them.
/// Takes them out of the seams.
std::vector<bool> remove_fins(std::vector<Seam>& seams, const Panels& panels) {
  std::map<std::pair<double, std::int64_t>, std::vector<Seam*>> smallest_first;
  for (Seam& seam : seams) {
    for (const auto& [panel, net] : seam.panels)
      smallest_first[{panels.areas[panel], panel}].push_back(&seam);
  }
  std::vector<bool> fins(panels.areas.size());
  for (const auto& [key, rim] : smallest_first) {
    const std::int64_t panel = key.second;
    const auto closes = [&](Seam* seam) {
      return std::abs(seam->net() - seam->panels[panel]) < std::abs(seam->net());
    };
    const auto branches = [&](Seam* seam) { return seam->panels.size() > 1 || seam->inside_a_panel; };
    if (key == smallest_first.rbegin()->first && key.first == std::ranges::max(panels.areas)) break;
    if (!std::ranges::all_of(rim, closes) || std::ranges::none_of(rim, branches)) continue;
    fins[panel] = true;
    for (Seam* seam : rim) seam->panels.erase(panel);
  }
  return fins;
}

/// Closes each hole with a cone from its centre. Cracks and T-junctions get cones that enclose nothing.
void close_holes(MeshData& mesh, const std::vector<Seam>& seams,
                 const std::vector<std::int64_t>& shell_of_panel) {
  DisjointSets rims(mesh.vertices.size());
  for (const Seam& seam : seams) {
    if (seam.net() != 0) rims.join(seam.low, seam.high);
  }
  std::map<std::int64_t, std::vector<const Seam*>> holes;
  for (const Seam& seam : seams) {
    if (seam.net() != 0) holes[rims.find(seam.low)].push_back(&seam);
  }
  for (const auto& [first_vertex, rim] : holes) {
    const auto apex = static_cast<std::int32_t>(mesh.vertices.size());
    const auto shell = static_cast<int>(shell_of_panel[rim[0]->panels.begin()->first]);
    const Vec origin = mesh.vertices[first_vertex];
    Vec moment, area;
    double perimeter = 0;
    for (const Seam* seam : rim) {
      const Vec a = mesh.vertices[seam->low] - origin, b = mesh.vertices[seam->high] - origin;
      perimeter += norm(b - a);
      moment += 0.5 * norm(b - a) * (a + b);
      area += 0.5 * seam->net() * cross(a, b);
      const Triangle cone =
          seam->net() > 0 ? Triangle{apex, seam->high, seam->low} : Triangle{apex, seam->low, seam->high};
      mesh.triangles.insert(mesh.triangles.end(), std::abs(seam->net()), cone);
    }
    mesh.vertices.push_back(perimeter > 0 ? origin + moment / perimeter : origin);
    mesh.shell_of.resize(mesh.triangles.size(), shell);
    mesh.shells[shell].hole_area += norm(area);
    ++mesh.shells[shell].holes;
  }
  mesh.part_of.resize(mesh.triangles.size(), -1);
}

void measure_shells(MeshData& mesh) {
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t)
    mesh.shells[mesh.shell_of[t]].bounds.add(bounds_of(mesh.corners(t)));
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    Shell& shell = mesh.shells[mesh.shell_of[t]];
    const Corners corners = mesh.corners(t);
    if (!shell.sheet) shell.volume += dot(area_vector(corners), corners[0] - shell.bounds.centre()) / 3;
    if (t < mesh.own_triangles) shell.area += norm(area_vector(corners));
  }
  const auto largest =
      std::ranges::max_element(mesh.shells, {}, [](const Shell& s) { return std::abs(s.volume); });
  mesh.largest_shell = static_cast<int>(largest - mesh.shells.begin());
}

}  // namespace

void close_shells(MeshData& mesh, Edges edges) {
  mesh.own_vertices = mesh.vertices.size();
  mesh.own_triangles = mesh.triangles.size();
  std::vector<bool> turned(mesh.own_triangles);
  const Panels panels = orient_panels(mesh, edges, turned);
  if (std::ranges::count(turned, true) > 0) edges = Edges(mesh.vertices.size(), mesh.triangles);
  std::vector<Seam> seams = find_seams(edges, panels);
  const std::vector<bool> fins = remove_fins(seams, panels);

  // Open panels that meet at a vertex are one shell.
  DisjointSets joined(panels.areas.size());
  std::map<std::int32_t, std::int64_t> panel_at;
  for (const Seam& seam : seams) {
    for (const auto& [panel, net] : seam.panels) {
      for (std::int32_t vertex : {seam.low, seam.high})
        joined.join(panel, panel_at.emplace(vertex, panel).first->second);
    }
  }
  std::int64_t count = 0;
  const std::vector<std::int64_t> shell_of_panel = joined.numbered(count);
  mesh.shells.resize(count);
  for (std::int64_t panel : panels.of) {
    mesh.shell_of.push_back(static_cast<int>(shell_of_panel[panel]));
    mesh.shells[shell_of_panel[panel]].sheet = fins[panel];
  }
  close_holes(mesh, seams, shell_of_panel);
  measure_shells(mesh);

  const bool inside_out = mesh.shells[mesh.largest_shell].volume < 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (mesh.shells[mesh.shell_of[t]].volume < 0) std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
  }
  for (Shell& shell : mesh.shells) {
    shell.inverted = (shell.volume < 0) != inside_out;
    shell.volume = std::abs(shell.volume);
  }
  mesh.turned = std::ranges::count(turned, true);
  mesh.tree = TriangleTree(mesh.vertices, mesh.triangles);
  find_nested_shells(mesh);
  find_lids(mesh);
}

}  // namespace bora
