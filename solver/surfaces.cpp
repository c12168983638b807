#include "solver/surfaces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "geometry/region.hpp"

namespace bora {
namespace {

/// Collects the surfaces: the faces' first, in the order of their boundaries, and then the bodies'.
class Assigner {
 public:
  Assigner(const Setup& setup, const Grid& grid) : setup_(setup), grid_(grid) {}

  Surfaces run() && {
    for (const Boundary& boundary : setup_.boundaries) claim_faces(boundary);
    if (rest_ == nullptr) add_faces(wall(Face::rest));
    for (const Boundary& boundary : setup_.boundaries) add_faces(boundary);
    for (const Body& body : setup_.bodies) add_body(body);
    return std::move(surfaces_);
  }

 private:
  bool is_open(int face) const { return face / 2 >= grid_.dimensions || grid_.periodic[face / 2]; }

  void claim_faces(const Boundary& boundary) {
    const std::string& body = boundary.where.body;
    if (!body.empty() && std::ranges::count(setup_.bodies, body, &Body::name) == 0) {
      throw InputError(fmt::format("A boundary names the body \"{}\", but no body has that name.", body));
    }
    for (const Face face : boundary.where.faces) {
      const int number = static_cast<int>(face);
      const char* name = face == Face::rest ? "rest" : face_names.at(number);
      const Boundary*& owner = face == Face::rest ? rest_ : owners_.at(number);
      if (owner != nullptr) throw InputError(fmt::format("Two boundaries name the face {}.", name));
      if (face != Face::rest && is_open(number)) {
        throw InputError(fmt::format("A boundary names the face {}, but the domain is {}.", name,
                                     number / 2 >= grid_.dimensions ? "2D" : "periodic there"));
      }
      owner = &boundary;
    }
  }

  Material add(std::string name, Condition condition) {
    if (surfaces_.list.size() + 2 > std::numeric_limits<Material>::max()) {
      throw InputError("A set-up can have at most 254 boundaries and bodies. Unite some of the bodies.");
    }
    if (Wall* wall = std::get_if<Wall>(&condition); wall != nullptr && wall->rule == WallRule::automatic) {
      wall->rule = setup_.numerics.wall_rule;
    }
    const auto material = static_cast<Material>(surfaces_.list.size() + 2);
    surfaces_.list.push_back({material, std::move(name), std::move(condition)});
    return material;
  }

  void add_faces(const Boundary& boundary) {
    const bool takes_rest = std::ranges::count(boundary.where.faces, Face::rest) > 0;
    const bool moves = static_cast<bool>(std::get<Wall>(boundary.condition).velocity);
    Material material = no_material;
    for (int face = 0; face < 6; ++face) {
      const Boundary* owner = owners_.at(face);
      if (is_open(face) || (owner != nullptr ? owner != &boundary : !takes_rest)) continue;
      if (material == no_material) {
        material = add(!boundary.name.empty() ? boundary.name : moves ? "moving wall" : "wall", boundary.condition);
      }
      // A link that ends on an edge between a lid and a fixed wall must not move: that would cost 6% in a cavity.
      surfaces_.faces.at(face) = {material, moves ? 0 : 1};
    }
  }

  void add_body(const Body& body) {
    if (body.name.empty() || !body.region) throw InputError("Every body needs a name and a shape, mesh or image.");
    const auto names_it = [&](const Boundary& boundary) { return boundary.where.body == body.name; };
    if (std::ranges::count(setup_.bodies, body.name, &Body::name) > 1) {
      throw InputError(fmt::format("Two bodies are named \"{}\".", body.name));
    }
    if (std::ranges::count_if(setup_.boundaries, names_it) > 1) {
      throw InputError(fmt::format("Two boundaries name the body \"{}\".", body.name));
    }
    const auto named = std::ranges::find_if(setup_.boundaries, names_it);
    surfaces_.bodies.push_back({body, add(body.name, named != setup_.boundaries.end() ? named->condition : Wall{})});
  }

  const Setup& setup_;
  const Grid& grid_;
  std::array<const Boundary*, 6> owners_{};
  const Boundary* rest_ = nullptr;
  Surfaces surfaces_;
};

Rule rule_for(WallRule choice, double fraction) {
  if (choice == WallRule::automatic) return fraction == 0.5 ? Rule::half_way : Rule::two_cell;
  return choice == WallRule::half_way ? Rule::half_way : choice == WallRule::one_cell ? Rule::one_cell : Rule::two_cell;
}

}  // namespace

Surfaces assign_surfaces(const Setup& setup, const Grid& grid) { return Assigner(setup, grid).run(); }

bool has_velocity(const Surface& surface) { return static_cast<bool>(std::get<Wall>(surface.condition).velocity); }

Vec surface_velocity(const Surface& surface, Vec position) {
  const Wall& wall = std::get<Wall>(surface.condition);
  const Vec velocity = wall.velocity ? wall.velocity(position) : Vec{};
  if (!std::isfinite(norm(velocity))) {
    throw InputError(fmt::format("The velocity of \"{}\" is not finite at ({:g}, {:g}, {:g}).", surface.name,
                                 position.x, position.y, position.z));
  }
  return velocity;
}

Vec crossing_of(const Grid& grid, Index cell, const CutLink& cut) {
  return grid.position(grid.wrap(cell)) + cut.fraction * grid.spacing * cast<double>(step_of(cut.direction));
}

Link make_link(const Surface& surface, const Grid& grid, const Units& units, Index cell, const CutLink& cut) {
  const Wall& wall = std::get<Wall>(surface.condition);
  const Vec velocity = wall.velocity ? surface_velocity(surface, crossing_of(grid, cell, cut)) : Vec{};
  return {.fraction = cut.fraction,
          .wall_speed = dot(velocity, cast<double>(step_of(cut.direction))) / units.velocity(),
          .direction = cut.direction,
          .material = cut.material,
          .rule = rule_for(wall.rule, cut.fraction)};
}

std::vector<std::string> describe_rules(const Surfaces& surfaces, const Grid& grid) {
  std::vector<std::string> parts;
  for (const Surface& surface : surfaces.list) {
    const auto body = std::ranges::find(surfaces.bodies, surface.material, &BodySurface::material);
    const bool is_face = body == surfaces.bodies.end();
    const double typical = is_face ? grid.face_distance() : body->body.region->is_voxels() ? 0.5 : 1;
    const Rule rule = rule_for(std::get<Wall>(surface.condition).rule, typical);
    parts.push_back(fmt::format("{} on {}", std::array{"half-way", "one-cell", "two-cell"}.at(static_cast<int>(rule)),
                                surface.name));
  }
  if (parts.empty()) return {};
  return {fmt::format("Wall rules: {}.", fmt::join(parts, ", "))};
}

}  // namespace bora
