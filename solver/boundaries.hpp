// What happens where the fluid ends, in SI units.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/grid.hpp"

namespace bora {

/// A vector at each position: a function, or one value everywhere.
using VectorField = std::function<Vec(Vec position)>;
using ScalarField = std::function<double(Vec position)>;

inline VectorField uniform(Vec value) {
  return [value](Vec) { return value; };
}

/// How a wall sends back what reaches it. docs/method.md gives the rules, and how `automatic` chooses.
enum class WallRule { automatic, half_way, one_cell, two_cell };

/// No slip.
struct Wall {
  VectorField velocity{};  ///< m/s, along the wall; at rest if empty
  WallRule rule = WallRule::automatic;
};

using Condition = std::variant<Wall>;

/// Faces of the domain, or a body by its name. `Face::rest` is every face that no other boundary names.
struct Where {
  std::vector<Face> faces;
  std::string body;

  Where(Face face) : faces{face} {}
  Where(std::initializer_list<Face> list) : faces(list) {}
  Where(std::string name) : body(std::move(name)) {}
  Where(const char* name) : body(name) {}
};

/// Faces and bodies that no boundary names are walls at rest.
struct Boundary {
  Where where;
  Condition condition;
  std::string name{};  ///< of its material; chosen from the place and the condition if empty

  Boundary named(std::string text) && { return {std::move(where), std::move(condition), std::move(text)}; }
};

inline Boundary wall(Where where) { return {std::move(where), Wall{}}; }
inline Boundary moving_wall(Where where, Vec velocity) { return {std::move(where), Wall{uniform(velocity)}}; }

}  // namespace bora
